package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.SourceOptions;
import io.hudisql.table.error.ErrorClass;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
  private final List<String> listed;

  /** A glob for what is below the path. Without a slash it is for names, at any depth. */
  private final Optional<String> pattern;

  private final org.apache.hadoop.fs.PathFilter matchesPattern;

  /** Without a word on them, subfolders that have files are an error. */
  private final Optional<Boolean> recursive;

  private final org.apache.hadoop.fs.PathFilter wanted;

  SourceFolder(SourceOptions options, Configuration conf) throws IOException {
    Path given = new Path(options.require("path"));
    path = given.getFileSystem(conf).makeQualified(given);
    recursive = options.flag("recursiveFileLookup");
    names = options.take("pathGlobFilter").orElse("*");
    wanted = filter(names, options);
    listed = options.files();
    pattern = options.take("pattern");
    if (pattern.filter(String::isEmpty).isPresent() || listed.contains("")) {
      throw options.invalid("PATTERN and FILES take no empty name");
    }
    if (!listed.isEmpty() && (pattern.isPresent() || !names.equals("*"))) {
      throw options.invalid("FILES goes with neither PATTERN nor 'pathGlobFilter'");
    }
    for (String name : pattern.map(Collections::singletonList).orElse(listed)) {
      if (Arrays.stream(name.split("/", -1))
          .anyMatch(part -> !part.equals(".") && isHidden(part))) {
        throw options.invalid(
            "'"
                + name
                + "' is not below the path, or has a name that is never read: one that starts with . or _, or ends like .tmp"
                + (pattern.isPresent() ? ". PATTERN is a glob, such as *.csv" : ""));
      }
    }
    matchesPattern = filter(pattern.filter(glob -> !glob.contains("/")).orElse("*"), options);
  }

  private static GlobFilter filter(String glob, SourceOptions options) {
    try {
      return new GlobFilter(glob);
    } catch (IOException malformed) {
      throw options.invalid("'" + glob + "' is not a glob").causedBy(malformed);
    }
  }

  /** The same for two that list the same files. */
  String identity() {
    return Arrays.asList(path, recursive, names, listed, pattern).toString();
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
        collectChosen(files, match, found);
      }
    }
    // A file and its folder may both be chosen.
    Set<String> seen = new HashSet<>();
    found.removeIf(file -> !seen.add(file.name()));
    found.sort(Comparator.comparingLong(InputFile::modified).thenComparing(InputFile::name));
    return found;
  }

  /** What FILES or PATTERN choose within a place that the path names, or else all of it. */
  private void collectChosen(FileSystem files, FileStatus place, List<InputFile> found)
      throws IOException {
    for (String name : new LinkedHashSet<>(listed)) {
      try {
        collect(files, files.getFileStatus(within(place.getPath().toString(), name)), true, found);
      } catch (FileNotFoundException missing) {
        throw ErrorClass.HUDI_INVALID_INPUT
            .with(this, "it has no file '" + name + "'")
            .causedBy(missing);
      }
    }
    if (pattern.filter(glob -> glob.contains("/")).isPresent()) {
      String literal = place.getPath().toString().replaceAll("[\\\\*?{}\\[\\]]", "\\\\$0");
      FileStatus[] matches = files.globStatus(within(literal, pattern.get()));
      for (FileStatus match : matches == null ? new FileStatus[0] : matches) {
        if (!isHiddenBelow(place.getPath().depth(), match.getPath())) {
          collect(files, match, true, found);
        }
      }
    } else if (listed.isEmpty()) {
      collect(files, place, !pattern.isPresent(), found);
    }
  }

  /** Given apart, a name with a colon would be taken for a URI. */
  private static Path within(String folder, String name) {
    return new Path(folder + Path.SEPARATOR + name);
  }

  /**
   * @param chosen false while a name has yet to match the pattern
   */
  private void collect(FileSystem files, FileStatus entry, boolean chosen, List<InputFile> found)
      throws IOException {
    if (!entry.isDirectory()) {
      if (isWanted(entry, chosen)) {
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
      boolean isNamed = !chosen && matchesPattern.accept(child.getPath());
      if (!child.isDirectory() || isNamed || recursive.orElse(false) || name.contains("=")) {
        collect(files, child, chosen || isNamed, found);
      } else if (!recursive.isPresent() && hasAnyWanted(files, child, chosen)) {
        throw ErrorClass.HUDI_INVALID_INPUT.with(
            this,
            "the subfolder "
                + InputFile.withoutPassword(child.getPath().toString())
                + " has files. Set 'recursiveFileLookup' to true to read subfolders, or to false to leave them out");
      }
    }
  }

  private boolean isWanted(FileStatus file, boolean chosen) {
    return file.getLen() > 0
        && wanted.accept(file.getPath())
        && (chosen || matchesPattern.accept(file.getPath()));
  }

  private boolean hasAnyWanted(FileSystem files, FileStatus folder, boolean chosen)
      throws IOException {
    for (FileStatus child : files.listStatus(folder.getPath())) {
      if (!isHidden(child.getPath().getName())
          && (child.isDirectory() ? hasAnyWanted(files, child, chosen) : isWanted(child, chosen))) {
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
