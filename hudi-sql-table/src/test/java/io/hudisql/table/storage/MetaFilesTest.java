package io.hudisql.table.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetaFilesTest {
  @TempDir java.nio.file.Path table;

  @Test
  void aListingThatMetAnArchiverHasNoGap() throws IOException {
    java.nio.file.Path meta = Files.createDirectory(table.resolve(".hoodie"));
    for (String name : List.of("hoodie.properties", "1.commit", "2.commit", "3.commit")) {
      Files.createFile(meta.resolve(name));
    }
    try (RawLocalFileSystem files =
        new RawLocalFileSystem() {
          /** Two commits are archived when the listing has seen only the first. */
          @Override
          public FileStatus[] listStatus(Path folder) throws IOException {
            FileStatus[] before = super.listStatus(folder);
            Files.deleteIfExists(meta.resolve("1.commit"));
            Files.deleteIfExists(meta.resolve("2.commit"));
            return Arrays.stream(before)
                .filter(file -> !file.getPath().getName().equals("2.commit"))
                .toArray(FileStatus[]::new);
          }
        }) {
      files.initialize(table.toUri(), new Configuration());

      assertThat(MetaFiles.look(files, new Path(table.toUri())).timeline())
          .extracting(file -> file.getPath().getName())
          .containsExactly("3.commit");
    }
  }
}
