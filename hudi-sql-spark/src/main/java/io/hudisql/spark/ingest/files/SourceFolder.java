package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.table.error.ErrorClass;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** Finds the files under a path or a glob, by the rules of Spark's file sources. */
final class SourceFolder {
  private static final Pattern UNFINISHED =
      Pattern.compile("(?i)\\.(_COPYING_|tmp|part|partial|filepart|crdownload)$");
  private static final List<String> TABLE_LOGS =
      Arrays.asList(HoodieTableMetaClient.METAFOLDER_NAME, "_delta_log", "_spark_metadata");

  private final Path path;
  private final String names;

  /** Without a word on them, subfolders that have files are an error. */
  private final Optional<Boolean> recursive;

  private final org.apache.hadoop.fs.PathFilter wanted;

  SourceFolder(SourceOptions options, Configuration conf) throws IOException {
    Path given = new Path(options.require("path"));
    path = given.getFileSystem(conf).makeQualified(given);
    recursive = options.flag("recursiveFileLookup");
    names = options.take("pathGlobFilter").orElse("*");
    wanted = new GlobFilter(names);
  }

  /** The same for two that list the same files. */
  String identity() {
    return Arrays.asList(path, recursive, names).toString();
  }

  /** The part of the path before any wildcard. Folders below it may give columns their values. */
  Path root() {
    Path root = path;
    for (Path part = path; part.getParent() != null; part = part.getParent()) {
      if (new GlobPattern(part.getName()).hasWildcard()) {
        root = part.getParent();
      }
    }
    return root;
  }

  /** Oldest first. An empty file is left for later, when it may have content. */
  List<InputFile> list(Configuration conf) throws IOException {
    FileSystem files = path.getFileSystem(conf);
    FileStatus[] matches =
        files.exists(path) ? new FileStatus[] {files.getFileStatus(path)} : files.globStatus(path);
    if (matches == null || !files.exists(root())) {
      throw ErrorClass.HUDI_INVALID_INPUT.with(this, "the path does not exist");
    }
    List<InputFile> found = new ArrayList<>();
    int root = root().depth();
    for (FileStatus match : matches) {
      if (match.getPath().equals(path) || !isHiddenBelow(root, match.getPath())) {
        collect(files, match, found);
      }
    }
    found.sort(Comparator.comparingLong(InputFile::modified).thenComparing(InputFile::name));
    return found;
  }

  private void collect(FileSystem files, FileStatus entry, List<InputFile> found)
      throws IOException {
    if (!entry.isDirectory()) {
      if (isWanted(entry)) {
        found.add(new InputFile(entry));
      }
      return;
    }
    for (FileStatus child : files.listStatus(entry.getPath())) {
      String name = child.getPath().getName();
      if (TABLE_LOGS.contains(name)) {
        throw ErrorClass.HUDI_INVALID_INPUT.with(
            this,
            "its "
                + name
                + " says which of its files count. Query it, or for Hudi use read_new('hudi', ...)");
      }
      if (isHidden(name)) {
        continue;
      }
      if (!child.isDirectory() || recursive.orElse(false) || name.contains("=")) {
        collect(files, child, found);
      } else if (!recursive.isPresent() && hasAnyWanted(files, child)) {
        throw ErrorClass.HUDI_INVALID_INPUT.with(
            this,
            "the subfolder "
                + InputFile.withoutPassword(child.getPath().toString())
                + " has files. Set 'recursiveFileLookup' to true to read subfolders, or to false to leave them out");
      }
    }
  }

  private boolean isWanted(FileStatus file) {
    return file.getLen() > 0 && wanted.accept(file.getPath());
  }

  private boolean hasAnyWanted(FileSystem files, FileStatus folder) throws IOException {
    for (FileStatus child : files.listStatus(folder.getPath())) {
      if (!isHidden(child.getPath().getName())
          && (child.isDirectory() ? hasAnyWanted(files, child) : isWanted(child))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isHiddenBelow(int depth, Path path) {
    return path.depth() > depth
        && (isHidden(path.getName()) || isHiddenBelow(depth, path.getParent()));
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".")
        || (name.startsWith("_") && !name.contains("="))
        || (!name.contains("=") && UNFINISHED.matcher(name).find());
  }

  @Override
  public String toString() {
    return InputFile.withoutPassword(path.toString());
  }
}
