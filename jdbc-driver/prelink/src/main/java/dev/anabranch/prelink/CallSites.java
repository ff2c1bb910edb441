package dev.anabranch.prelink;

import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.V11;
import static org.objectweb.asm.Opcodes.V1_6;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Replaces {@code invokedynamic} with calls of ordinary code. The JVM generates classes for each
 * lambda, concatenation and record method when it first runs, which costs several times as much as
 * loading one, and cannot be done ahead on another thread.
 *
 * <p>A call has the descriptor of the site that it replaces, so stack frames stay as they are. A
 * site of any other kind is left alone.
 */
final class CallSites {
  /** Finds a class file by its internal name. */
  interface ClassFiles {
    byte[] read(String name) throws IOException;
  }

  private static final String LIBRARIES = "dev/anabranch/shaded/";

  private final ClassFiles files;
  private final Map<String, ClassNode> classes = new LinkedHashMap<>();

  CallSites(ClassFiles files) {
    this.files = files;
  }

  void link(String name) throws IOException {
    ClassNode owner = read(name);
    for (MethodNode method : List.copyOf(owner.methods)) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode site) {
          MethodInsnNode call = replacement(owner, site);
          if (call != null) {
            method.instructions.set(site, call);
          }
        }
      }
    }
  }

  /**
   * The linked classes, the hosts of their nests, and the new ones, by internal name.
   *
   * @param hierarchy finds superclasses, for the stack frames of classes that have none
   */
  Map<String, byte[]> classes(ClassLoader hierarchy) {
    Map<String, byte[]> written = new LinkedHashMap<>();
    classes.forEach((name, node) -> written.put(name, write(node, hierarchy)));
    return written;
  }

  /** A class from before Java 6 is verified slowly, and Java 17 leaves it out of an archive. */
  private static byte[] write(ClassNode node, ClassLoader hierarchy) {
    boolean frameless = (node.version & 0xffff) < V1_6;
    if (frameless) {
      node.version = V1_6;
    }
    ClassWriter writer =
        new ClassWriter(frameless ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS) {
          @Override
          protected ClassLoader getClassLoader() {
            return hierarchy;
          }
        };
    node.accept(writer);
    return writer.toByteArray();
  }

  private ClassNode read(String name) throws IOException {
    ClassNode node = classes.get(name);
    if (node == null) {
      node = new ClassNode();
      new ClassReader(files.read(name)).accept(node, 0);
      if (name.startsWith(LIBRARIES)) {
        // Only a debugger reads these names, and the JVM would parse them all.
        node.methods.forEach(method -> method.localVariables = null);
      }
      classes.put(name, node);
    }
    return node;
  }

  private @Nullable MethodInsnNode replacement(ClassNode owner, InvokeDynamicInsnNode site)
      throws IOException {
    if (LambdaClass.canReplace(owner, site)) {
      return lambda(owner, site);
    } else if (RecordMethods.canReplace(site)) {
      return helper(owner, site, code -> RecordMethods.write(site, code));
    } else if (Concatenation.canReplace(site)) {
      return helper(owner, site, code -> Concatenation.write(site, code));
    }
    return null;
  }

  /** A lambda's body is private, so its class joins the nest. Nests came with Java 11. */
  private MethodInsnNode lambda(ClassNode owner, InvokeDynamicInsnNode site) throws IOException {
    ClassNode host = owner.nestHostClass == null ? owner : read(owner.nestHostClass);
    if ((host.version & 0xffff) < V11) {
      host.version = V11;
    }
    int number = host.nestMembers == null ? 0 : host.nestMembers.size();
    String name = owner.name + "$$Linked" + number;
    host.visitNestMember(name);
    classes.put(name, new LambdaClass(name, site).write(host.name));
    return new MethodInsnNode(INVOKESTATIC, name, LambdaClass.FACTORY, site.desc, false);
  }

  private static MethodInsnNode helper(
      ClassNode owner, InvokeDynamicInsnNode site, Consumer<GeneratorAdapter> body) {
    int access = ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC;
    String name = "linked$" + owner.methods.size();
    body.accept(
        new GeneratorAdapter(
            owner.visitMethod(access, name, site.desc, null, null), access, name, site.desc));
    return new MethodInsnNode(
        INVOKESTATIC, owner.name, name, site.desc, (owner.access & ACC_INTERFACE) != 0);
  }
}
