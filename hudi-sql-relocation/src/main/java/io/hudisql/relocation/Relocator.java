package io.hudisql.relocation;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * Gives classes their private names in a class file. Strings stay, since Hudi stores and compares
 * class names. Calls that turn a class into a name, or back, go to {@link PublicNames}.
 */
final class Relocator extends Remapper {
  private static final String NAMES = "io/hudisql/relocation/PublicNames";
  private static final String HOOKS = "io/hudisql/relocation/ExitHooks";
  private static final String KRYO = "com/esotericsoftware/kryo/Kryo";
  private static final String FILE_DESCRIPTION = "Lorg/apache/hudi/storage/StoragePathInfo;";
  private static final Set<String> REDIRECTED =
      new HashSet<>(
          Arrays.asList(
              "java/lang/Class.getName()Ljava/lang/String;",
              "java/lang/Class.getCanonicalName()Ljava/lang/String;",
              "java/lang/Class.forName(Ljava/lang/String;)Ljava/lang/Class;",
              "java/lang/Class.forName(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
              "java/lang/ClassLoader.loadClass(Ljava/lang/String;)Ljava/lang/Class;",
              "java/lang/Package.getImplementationVersion()Ljava/lang/String;",
              "java/lang/Runtime.addShutdownHook(Ljava/lang/Thread;)V",
              "java/lang/Runtime.removeShutdownHook(Ljava/lang/Thread;)Z",
              "java/lang/StackTraceElement.getClassName()Ljava/lang/String;",
              "org/slf4j/LoggerFactory.getLogger(Ljava/lang/Class;)Lorg/slf4j/Logger;"));

  private final Predicate<String> isRenamed;

  /** The test is given names as a class file spells them, with slashes. */
  Relocator(Predicate<String> isRenamed) {
    super(Opcodes.ASM9);
    this.isRenamed = isRenamed;
  }

  @Override
  public String map(String name) {
    return isRenamed.test(name) ? PublicNames.FOLDER + name : name;
  }

  static Set<String> typesIn(byte[] classFile) {
    Set<String> types = new HashSet<>();
    new Relocator(types::add).relocate(classFile);
    return types;
  }

  byte[] relocate(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(0);
    ClassVisitor renaming = new ClassRemapper(writer, this);
    boolean seesTrueNames = reader.getClassName().startsWith("io/hudisql/relocation/");
    reader.accept(seesTrueNames ? renaming : new Redirecting(renaming), 0);
    return writer.toByteArray();
  }

  private final class Redirecting extends ClassVisitor {
    Redirecting(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    /**
     * Hudi sends files that it has listed to tasks, and then reads them by a description that it
     * has left behind.
     */
    @Override
    public FieldVisitor visitField(
        int access, String name, String type, String signature, Object value) {
      int kept = type.equals(FILE_DESCRIPTION) ? access & ~Opcodes.ACC_TRANSIENT : access;
      return super.visitField(kept, name, type, signature, value);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String type, String signature, String[] exceptions) {
      MethodVisitor next = super.visitMethod(access, name, type, signature, exceptions);
      return name.equals("$deserializeLambda$") ? new LambdaNames(next) : new Calls(next);
    }
  }

  /** javac finds a serialized lambda again by comparing the true names of its types. */
  private final class LambdaNames extends MethodVisitor {
    LambdaNames(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitLdcInsn(Object value) {
      if (value instanceof String) {
        String text = (String) value;
        super.visitLdcInsn(text.startsWith("(") ? mapMethodDesc(text) : map(text));
      } else {
        super.visitLdcInsn(value);
      }
    }
  }

  private static final class Calls extends MethodVisitor {
    private boolean makesKryo;

    Calls(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      boolean kryo = opcode == Opcodes.NEW && type.equals(KRYO);
      makesKryo |= kryo;
      super.visitTypeInsn(opcode, kryo ? NAMES + "Kryo" : type);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String type, boolean isInterface) {
      if (makesKryo && owner.equals(KRYO) && name.equals("<init>")) {
        super.visitMethodInsn(opcode, NAMES + "Kryo", name, type, false);
      } else if (opcode != Opcodes.INVOKESPECIAL
          && REDIRECTED.contains(owner + "." + name + type)) {
        String receiver = opcode == Opcodes.INVOKESTATIC ? "" : "L" + owner + ";";
        super.visitMethodInsn(
            Opcodes.INVOKESTATIC,
            owner.equals("java/lang/Runtime") ? HOOKS : NAMES,
            name,
            "(" + receiver + type.substring(1),
            false);
      } else {
        super.visitMethodInsn(opcode, owner, name, type, isInterface);
      }
    }
  }
}
