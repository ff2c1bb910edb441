package dev.anabranch.prelink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Opcodes.V1_5;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** The oracle is the JVM, which links the same classes by itself. */
class CallSitesTest {
  private static final ClassLoader OWN = CallSitesTest.class.getClassLoader();
  private static final String MADE = "Made";

  private static Class<?> load(Map<String, byte[]> classes, String name) throws Exception {
    return new ClassLoader(ClassLoader.getPlatformClassLoader()) {
      @Override
      protected Class<?> findClass(String wanted) throws ClassNotFoundException {
        byte[] content = classes.get(wanted.replace('.', '/'));
        return content == null
            ? super.findClass(wanted)
            : defineClass(wanted, content, 0, content.length);
      }
    }.loadClass(name);
  }

  private static Map<String, byte[]> linkedSamples() throws IOException {
    CallSites sites =
        new CallSites(
            name -> {
              try (InputStream file = OWN.getResourceAsStream(name + ".class")) {
                return file.readAllBytes();
              }
            });
    for (Class<?> member : Samples.class.getNestMembers()) {
      sites.link(Type.getInternalName(member));
    }
    return sites.classes(OWN);
  }

  private static List<String> dynamicSites(Map<String, byte[]> classes) {
    List<String> sites = new ArrayList<>();
    for (byte[] content : classes.values()) {
      ClassNode node = new ClassNode();
      new ClassReader(content).accept(node, 0);
      node.methods.forEach(
          method ->
              method.instructions.forEach(
                  instruction -> {
                    if (instruction instanceof InvokeDynamicInsnNode site) {
                      sites.add(site.bsm.getName() + " " + site.name);
                    }
                  }));
    }
    return sites;
  }

  @Test
  void lambdasAndRecordsGiveWhatTheyGave() throws Exception {
    Object linked = load(linkedSamples(), Samples.class.getName()).getConstructor().newInstance();
    assertThat(((Supplier<?>) linked).get()).isEqualTo(new Samples().get());
  }

  @Test
  void onlySerializableLambdasAndRecordsTextsAreLeft() throws Exception {
    assertThat(dynamicSites(linkedSamples()))
        .containsOnly("altMetafactory get", "bootstrap toString");
  }

  /** A class with one static method, for code that our compiler does not write. */
  private static byte[] made(int version, String method, Consumer<GeneratorAdapter> body) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(version, ACC_PUBLIC, MADE, null, "java/lang/Object", null);
    GeneratorAdapter code =
        new GeneratorAdapter(ACC_PUBLIC | ACC_STATIC, Method.getMethod(method), null, null, writer);
    body.accept(code);
    code.returnValue();
    code.endMethod();
    return writer.toByteArray();
  }

  private static Map<String, byte[]> link(byte[] content) throws IOException {
    CallSites sites = new CallSites(name -> content);
    sites.link(MADE);
    return sites.classes(OWN);
  }

  private static Object call(Map<String, byte[]> classes, Object... arguments) throws Exception {
    for (var method : load(classes, MADE).getMethods()) {
      if (method.getName().equals("run")) {
        return method.invoke(null, arguments);
      }
    }
    throw new AssertionError("There is no method to run.");
  }

  @Test
  void aConcatenationGivesWhatItGave() throws Exception {
    String method = "String run(byte, short, char, long, float, double, boolean, String, char[])";
    Handle factory =
        new Handle(
            H_INVOKESTATIC,
            "java/lang/invoke/StringConcatFactory",
            "makeConcatWithConstants",
            MethodType.methodType(
                    CallSite.class,
                    MethodHandles.Lookup.class,
                    String.class,
                    MethodType.class,
                    String.class,
                    Object[].class)
                .toMethodDescriptorString(),
            false);
    byte[] original =
        made(
            V17,
            method,
            code -> {
              code.loadArgs();
              code.invokeDynamic(
                  "concat",
                  Method.getMethod(method).getDescriptor(),
                  factory,
                  "\1\1 \1,\1\1é\1\1\1\1.");
            });
    Object[] arguments = {(byte) -1, (short) 2, 'c', 1L << 40, 0.1f, -0.0, true, null, new char[1]};
    Map<String, byte[]> linked = link(original);
    assertThat(dynamicSites(linked)).isEmpty();
    assertThat(call(linked, arguments)).isEqualTo(call(Map.of(MADE, original), arguments));
  }

  @Test
  void aClassOfJava5GetsStackFrames() throws Exception {
    Map<String, byte[]> linked =
        link(
            made(
                V1_5,
                "Number run(boolean)",
                code -> {
                  Label otherwise = new Label();
                  Label end = new Label();
                  code.loadArg(0);
                  code.ifZCmp(GeneratorAdapter.EQ, otherwise);
                  code.push(1);
                  code.valueOf(Type.INT_TYPE);
                  code.goTo(end);
                  code.mark(otherwise);
                  code.push(2L);
                  code.valueOf(Type.LONG_TYPE);
                  code.mark(end);
                }));
    ClassNode node = new ClassNode();
    new ClassReader(linked.get(MADE)).accept(node, 0);
    assertThat(node.version).isGreaterThan(V1_5);
    assertThat(node.methods.get(0).instructions)
        .filteredOn(FrameNode.class::isInstance)
        .extracting(frame -> ((FrameNode) frame).stack)
        .contains(List.of("java/lang/Number"));
    assertThat(List.of(call(linked, true), call(linked, false))).containsExactly(1, 2L);
  }
}
