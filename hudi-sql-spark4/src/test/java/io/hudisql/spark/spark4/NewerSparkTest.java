package io.hudisql.spark.spark4;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hudisql.spark4.session.NewerSpark;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.tree.ClassNode;
import org.apache.xbean.asm9.tree.MethodNode;
import org.junit.jupiter.api.Test;

class NewerSparkTest {
  private static final String NEWER = "4.99.0-vendor-1";
  private static final String CATALYST = "org/apache/spark/sql/catalyst/";

  @Test
  void thisSparkHasAllThatWeUse() {
    NewerSpark.check(NEWER, getClass().getClassLoader());
  }

  @Test
  void aKnownSparkIsNotRead() {
    NewerSpark.check(
        "4.3.7",
        new ClassLoader() {
          @Override
          public InputStream getResourceAsStream(String name) {
            throw new AssertionError("Read " + name);
          }
        });
  }

  @Test
  void namesAConstructorThatIsGone() {
    assertRefused(
        "expressions/Cast",
        type -> type.methods.removeIf(method -> method.name.equals("<init>")),
        "expressions.Cast(Expression, DataType, Option,");
  }

  @Test
  void namesAMethodThatWeDoNotImplement() {
    assertRefused(
        "rules/Rule",
        type ->
            type.methods.add(
                new MethodNode(
                    Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT, "cost", "(I)V", null, null)),
        "rules.Rule.cost(int) in io.hudisql.spark.analysis.");
  }

  @Test
  void namesAClassThatHasBecomeAnInterface() {
    assertRefused(
        "TableIdentifier",
        type -> type.access |= Opcodes.ACC_INTERFACE,
        "TableIdentifier.database()");
  }

  private static void assertRefused(String name, Consumer<ClassNode> fault, String named) {
    ClassLoader changed =
        new ClassLoader(NewerSparkTest.class.getClassLoader()) {
          @Override
          public InputStream getResourceAsStream(String resource) {
            if (!resource.equals(CATALYST + name + ".class")) {
              return super.getResourceAsStream(resource);
            }
            try (InputStream original = super.getResourceAsStream(resource)) {
              ClassNode type = new ClassNode();
              new ClassReader(original).accept(type, 0);
              fault.accept(type);
              ClassWriter file = new ClassWriter(0);
              type.accept(file);
              return new ByteArrayInputStream(file.toByteArray());
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    assertThatThrownBy(() -> NewerSpark.check(NEWER, changed))
        .hasMessageContainingAll("HUDI_SPARK_TOO_NEW", NEWER, named);
  }
}
