package io.hudisql.spark.spark4;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.spark.testing.TestClasspath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.tree.ClassNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Core is compiled once, against the Hudi and Parquet of Spark 3.5. Here it meets newer ones. */
class CoreLinkageTest {
  /** The tags of a class file's constants. */
  private static final int FIELD = 9;

  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;

  private record Reference(int tag, String owner, String name, String descriptor) {}

  private final Map<String, ClassNode> loaded = new HashMap<>();

  @ParameterizedTest
  @ValueSource(strings = {"hudi-sql-table", "hudi-sql-core"})
  void everyMemberThatItUsesExists(String module) throws IOException {
    Path core = TestClasspath.module(module);
    Set<Reference> references = new HashSet<>();
    try (FileSystem jar = Files.isDirectory(core) ? null : FileSystems.newFileSystem(core);
        Stream<Path> files = Files.walk(jar == null ? core : jar.getPath("/"))) {
      for (Path file : files.filter(found -> found.toString().endsWith(".class")).toList()) {
        references.addAll(referencesIn(new ClassReader(Files.readAllBytes(file))));
      }
    }
    references.removeIf(reference -> !reference.owner().startsWith("org/"));
    assertThat(references).anyMatch(reference -> reference.owner().startsWith("org/apache/hudi/"));
    assertThat(references.stream().filter(reference -> !links(reference))).isEmpty();
  }

  private static List<Reference> referencesIn(ClassReader file) {
    List<Reference> references = new ArrayList<>();
    char[] buffer = new char[file.getMaxStringLength()];
    for (int constant = 1; constant < file.getItemCount(); constant++) {
      int at = file.getItem(constant);
      int tag = at == 0 ? 0 : file.readByte(at - 1);
      if (tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD) {
        int member = file.getItem(file.readUnsignedShort(at + 2));
        references.add(
            new Reference(
                tag,
                file.readClass(at, buffer),
                file.readUTF8(member, buffer),
                file.readUTF8(member + 2, buffer)));
      }
    }
    return references;
  }

  private boolean links(Reference reference) {
    ClassNode owner = load(reference.owner());
    boolean isInterface = (owner.access & Opcodes.ACC_INTERFACE) != 0;
    return (reference.tag() == FIELD || isInterface == (reference.tag() == INTERFACE_METHOD))
        && has(owner, reference.name() + reference.descriptor());
  }

  private boolean has(ClassNode type, String member) {
    return type.methods.stream().anyMatch(method -> member.equals(method.name + method.desc))
        || type.fields.stream().anyMatch(field -> member.equals(field.name + field.desc))
        || (!member.startsWith("<init>")
            && Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
                .anyMatch(parent -> has(load(parent), member)));
  }

  private ClassNode load(String name) {
    return loaded.computeIfAbsent(
        name,
        unused -> {
          ClassNode type = new ClassNode();
          try {
            new ClassReader(name).accept(type, ClassReader.SKIP_CODE);
          } catch (IOException missing) {
            throw new UncheckedIOException(name, missing);
          }
          return type;
        });
  }
}
