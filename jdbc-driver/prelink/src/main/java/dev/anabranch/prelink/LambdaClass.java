package dev.anabranch.prelink;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.V11;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * The class that {@code LambdaMetafactory} would generate for one lambda or method reference. For
 * {@code Function<String, Integer> f = text -> text.length() + extra}, it is:
 *
 * <pre>{@code
 * final class Owner$$Linked0 implements Function {
 *   private final int captured0;
 *   static Function create$(int extra) { return new Owner$$Linked0(extra); }
 *   public Object apply(Object text) { return Owner.lambda$f$0(captured0, (String) text); }
 * }
 * }</pre>
 */
final class LambdaClass {
  static final String FACTORY = "create$";

  private static final String INSTANCE = "INSTANCE";
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type CHARACTER = Type.getType(Character.class);

  private final ClassNode node = new ClassNode();
  private final Type self;
  private final InvokeDynamicInsnNode site;
  private final Type[] captured;
  private final Method constructor;

  LambdaClass(String name, InvokeDynamicInsnNode site) {
    this.self = Type.getObjectType(name);
    this.site = site;
    this.captured = Type.getArgumentTypes(site.desc);
    this.constructor = new Method("<init>", Type.VOID_TYPE, captured);
  }

  /** Not a lambda that is serializable or has bridges, nor one that calls a superclass's method. */
  static boolean canReplace(ClassNode owner, InvokeDynamicInsnNode site) {
    return site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
        && site.bsm.getName().equals("metafactory")
        && site.bsmArgs[1] instanceof Handle target
        && (target.getTag() != H_INVOKESPECIAL || isPrivate(owner, target));
  }

  private static boolean isPrivate(ClassNode owner, Handle target) {
    return target.getOwner().equals(owner.name)
        && owner.methods.stream()
            .anyMatch(
                method ->
                    method.name.equals(target.getName())
                        && method.desc.equals(target.getDesc())
                        && (method.access & ACC_PRIVATE) != 0);
  }

  ClassNode write(String nestHost) {
    node.visit(
        V11,
        ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC,
        self.getInternalName(),
        null,
        OBJECT.getInternalName(),
        new String[] {Type.getReturnType(site.desc).getInternalName()});
    node.visitNestHost(nestHost);
    writeConstructor();
    writeFactory();
    writeCall();
    return node;
  }

  private GeneratorAdapter method(int access, Method method) {
    return new GeneratorAdapter(access, method, null, null, node);
  }

  private void writeConstructor() {
    GeneratorAdapter code = method(ACC_PRIVATE, constructor);
    code.loadThis();
    code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
    for (int i = 0; i < captured.length; i++) {
      node.visitField(
          ACC_PRIVATE | ACC_FINAL, "captured" + i, captured[i].getDescriptor(), null, null);
      code.loadThis();
      code.loadArg(i);
      code.putField(self, "captured" + i, captured[i]);
    }
    code.returnValue();
  }

  /** A lambda that captures nothing is one object, as it is in the JVM's own classes. */
  private void writeFactory() {
    GeneratorAdapter code = method(ACC_STATIC, new Method(FACTORY, site.desc));
    if (captured.length > 0) {
      construct(code);
    } else {
      node.visitField(
          ACC_PRIVATE | ACC_STATIC | ACC_FINAL, INSTANCE, self.getDescriptor(), null, null);
      GeneratorAdapter initializer = method(ACC_STATIC, new Method("<clinit>", "()V"));
      construct(initializer);
      initializer.putStatic(self, INSTANCE, self);
      initializer.returnValue();
      code.getStatic(self, INSTANCE, self);
    }
    code.returnValue();
  }

  private void construct(GeneratorAdapter code) {
    code.newInstance(self);
    code.dup();
    code.loadArgs();
    code.invokeConstructor(self, constructor);
  }

  private void writeCall() {
    Type erased = (Type) site.bsmArgs[0];
    Handle target = (Handle) site.bsmArgs[1];
    Type[] checked = ((Type) site.bsmArgs[2]).getArgumentTypes();
    Type owner = Type.getObjectType(target.getOwner());
    List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    Type result = Type.getReturnType(target.getDesc());
    GeneratorAdapter code = method(ACC_PUBLIC, new Method(site.name, erased.getDescriptor()));
    if (target.getTag() == H_NEWINVOKESPECIAL) {
      code.newInstance(owner);
      code.dup();
      result = owner;
    } else if (target.getTag() != H_INVOKESTATIC) {
      parameters.add(0, owner);
    }
    for (int i = 0; i < captured.length; i++) {
      code.loadThis();
      code.getField(self, "captured" + i, captured[i]);
    }
    for (int i = 0; i < checked.length; i++) {
      code.loadArg(i);
      convert(code, erased.getArgumentTypes()[i], checked[i]);
      convert(code, checked[i], parameters.get(captured.length + i));
    }
    code.visitMethodInsn(
        opcodeOf(target),
        target.getOwner(),
        target.getName(),
        target.getDesc(),
        target.isInterface());
    if (erased.getReturnType().getSort() != Type.VOID) {
      convert(code, result, erased.getReturnType());
    }
    code.returnValue();
  }

  private static int opcodeOf(Handle target) {
    return switch (target.getTag()) {
      case H_INVOKESTATIC -> INVOKESTATIC;
      case H_NEWINVOKESPECIAL -> INVOKESPECIAL;
      default -> target.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
    };
  }

  /** Widens, boxes, unboxes or casts the value on top of the stack. */
  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (from.equals(to)) {
      return;
    }
    if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (isPrimitive(to) && from.equals(CHARACTER)) {
      code.unbox(Type.CHAR_TYPE);
      code.cast(Type.CHAR_TYPE, to);
    } else if (isPrimitive(to)) {
      code.unbox(to);
    } else {
      code.checkCast(to);
    }
  }

  private static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }
}
