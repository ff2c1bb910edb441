package dev.anabranch.prelink;

import static org.objectweb.asm.Opcodes.F_NEW;

import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** A record's {@code equals} and {@code hashCode}, with the results that the JDK's give. */
final class RecordMethods {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Type OBJECTS = Type.getType(Objects.class);

  private RecordMethods() {}

  static boolean canReplace(InvokeDynamicInsnNode site) {
    return site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")
        && (site.name.equals("equals") || site.name.equals("hashCode"));
  }

  static void write(InvokeDynamicInsnNode site, GeneratorAdapter code) {
    Type record = (Type) site.bsmArgs[0];
    List<Handle> fields = Arrays.stream(site.bsmArgs).skip(2).map(Handle.class::cast).toList();
    if (site.name.equals("equals")) {
      writeEquals(record, fields, code);
    } else {
      writeHashCode(record, fields, code);
    }
  }

  private static void writeEquals(Type record, List<Handle> fields, GeneratorAdapter code) {
    Label differs = new Label();
    code.loadArg(1);
    code.instanceOf(record);
    code.ifZCmp(GeneratorAdapter.EQ, differs);
    for (Handle field : fields) {
      Type type = Type.getType(field.getDesc());
      code.loadArg(0);
      code.getField(record, field.getName(), type);
      code.loadArg(1);
      code.checkCast(record);
      code.getField(record, field.getName(), type);
      if (type.getSort() >= Type.ARRAY) {
        code.invokeStatic(
            OBJECTS, new Method("equals", Type.BOOLEAN_TYPE, new Type[] {OBJECT, OBJECT}));
        code.ifZCmp(GeneratorAdapter.EQ, differs);
      } else {
        code.invokeStatic(
            wrapperOf(type), new Method("compare", Type.INT_TYPE, new Type[] {type, type}));
        code.ifZCmp(GeneratorAdapter.NE, differs);
      }
    }
    code.push(true);
    code.returnValue();
    code.mark(differs);
    code.visitFrame(
        F_NEW, 2, new Object[] {record.getInternalName(), OBJECT.getInternalName()}, 0, null);
    code.push(false);
    code.returnValue();
  }

  private static void writeHashCode(Type record, List<Handle> fields, GeneratorAdapter code) {
    code.push(0);
    for (Handle field : fields) {
      Type type = Type.getType(field.getDesc());
      boolean reference = type.getSort() >= Type.ARRAY;
      code.push(31);
      code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
      code.loadArg(0);
      code.getField(record, field.getName(), type);
      code.invokeStatic(
          reference ? OBJECTS : wrapperOf(type),
          new Method("hashCode", Type.INT_TYPE, new Type[] {reference ? OBJECT : type}));
      code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
    }
    code.returnValue();
  }

  private static Type wrapperOf(Type primitive) {
    return Type.getType(
        MethodType.fromMethodDescriptorString("()" + primitive, null).wrap().returnType());
  }
}
