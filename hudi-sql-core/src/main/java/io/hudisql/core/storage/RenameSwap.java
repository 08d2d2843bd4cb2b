package io.hudisql.core.storage;

import io.hudisql.table.library.Swap;
import io.hudisql.table.storage.HadoopFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/** On a disk or HDFS: it renames a draft, once it has deleted the drafts of earlier turns. */
final class RenameSwap implements Swap {
  private static final Pattern DRAFT = Pattern.compile("\\.(\\d{1,18})-[^.]+\\.swap");

  private final FileSystem files;
  private final Path path;
  private final Path draft;
  private final long turn;

  RenameSwap(FileSystem files, Path path, byte[] content, Path drafts, long turn)
      throws IOException {
    // A file of checksums would be renamed in a second step, which may come late.
    this.files =
        files instanceof LocalFileSystem ? ((LocalFileSystem) files).getRawFileSystem() : files;
    this.path = path;
    this.turn = turn;
    draft = new Path(drafts, "." + turn + "-" + UUID.randomUUID() + ".swap");
    try (OutputStream out = this.files.create(draft, true)) {
      out.write(content);
    }
  }

  @Override
  public boolean make() throws IOException {
    for (FileStatus other : HadoopFiles.list(files, draft.getParent())) {
      Matcher name = DRAFT.matcher(other.getPath().getName());
      if (name.matches() && Long.parseLong(name.group(1)) < turn) {
        files.delete(other.getPath(), false);
      }
    }
    try {
      if (HadoopFiles.isLocal(files)) {
        // Copying the table through Hadoop makes one.
        files.delete(new Path(path.getParent(), "." + path.getName() + ".crc"), false);
        return files.rename(draft, path);
      }
      FileUtil.rename(files, draft, path, Options.Rename.OVERWRITE);
      return true;
    } catch (FileNotFoundException deleted) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    files.delete(draft, false);
  }
}
