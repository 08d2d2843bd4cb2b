package io.hudisql.spark.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Other engines load the classes that a table names, and have neither ours nor relocated ones. */
public final class StoredNames {
  private static final Pattern OURS = Pattern.compile("io[./]hudisql[\\w./]*");

  private StoredNames() {}

  public static void assertNoneIn(Path folder) {
    try {
      Files.walkFileTree(
          folder,
          new SimpleFileVisitor<Path>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
                throws IOException {
              try {
                assertThat(OURS.matcher(Files.readString(file, ISO_8859_1)).results())
                    .extracting(MatchResult::group)
                    .as("class names in " + file)
                    .isEmpty();
                return FileVisitResult.CONTINUE;
              } catch (NoSuchFileException gone) {
                return visitFileFailed(file, gone);
              }
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure)
                throws IOException {
              // Cleaning may still be running.
              if (failure instanceof NoSuchFileException) {
                return FileVisitResult.CONTINUE;
              }
              throw failure;
            }
          });
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
