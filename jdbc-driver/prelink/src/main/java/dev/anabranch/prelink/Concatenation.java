package dev.anabranch.prelink;

import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** A library's string concatenation, as javac writes our own: through a {@code StringBuilder}. */
final class Concatenation {
  private static final Type BUILDER = Type.getType(StringBuilder.class);
  private static final Type STRING = Type.getType(String.class);

  /** Stands for the next argument in a recipe. */
  private static final String ARGUMENT = "\1";

  private Concatenation() {}

  /** A recipe has further constants only if its text holds one of the recipes' own marks. */
  static boolean canReplace(InvokeDynamicInsnNode site) {
    return site.bsm.getOwner().equals("java/lang/invoke/StringConcatFactory")
        && site.bsm.getName().equals("makeConcatWithConstants")
        && site.bsmArgs.length == 1;
  }

  static void write(InvokeDynamicInsnNode site, GeneratorAdapter code) {
    String[] texts = ((String) site.bsmArgs[0]).split(ARGUMENT, -1);
    Type[] arguments = Type.getArgumentTypes(site.desc);
    code.newInstance(BUILDER);
    code.dup();
    code.invokeConstructor(BUILDER, new Method("<init>", "()V"));
    for (int i = 0; i < texts.length; i++) {
      if (!texts[i].isEmpty()) {
        code.push(texts[i]);
        append(code, STRING);
      }
      if (i < arguments.length) {
        code.loadArg(i);
        append(code, appendedAs(arguments[i]));
      }
    }
    code.invokeVirtual(BUILDER, new Method("toString", STRING, new Type[0]));
    code.returnValue();
  }

  private static Type appendedAs(Type type) {
    return switch (type.getSort()) {
      case Type.BYTE, Type.SHORT -> Type.INT_TYPE;
      case Type.ARRAY, Type.OBJECT -> Type.getType(Object.class);
      default -> type;
    };
  }

  private static void append(GeneratorAdapter code, Type type) {
    code.invokeVirtual(BUILDER, new Method("append", BUILDER, new Type[] {type}));
  }
}
