package io.hudisql.spark.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the project. */
public record Page(Path file, String text) {
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)(?:`(/tmp/[^`]+)`:\\n\\n)?^ *```(\\w*)\\n(.*?)^ *```");
  private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  /** A fenced block. It has a {@code path} if the sentence before it ends in one. */
  record Block(String path, String language, String content) {}

  public static Page read(Path file) {
    try {
      return new Page(file, Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Block> blocks() {
    return BLOCK
        .matcher(text)
        .results()
        .map(block -> new Block(block.group(1), block.group(2), block.group(3)))
        .toList();
  }

  public List<Path> linkedFiles() {
    return links().map(this::fileOf).toList();
  }

  public List<String> brokenLinks() {
    return links().filter(link -> !resolves(link)).toList();
  }

  private boolean resolves(String link) {
    String[] parts = link.split("#", 2);
    Path target = fileOf(link);
    return Files.exists(target) && (parts.length == 1 || read(target).hasAnchor(parts[1]));
  }

  private Path fileOf(String link) {
    return link.startsWith("#") ? file : file.resolveSibling(link.split("#", 2)[0]).normalize();
  }

  private Stream<String> links() {
    return inProse(LINK);
  }

  /** Spelled as GitHub does. */
  private boolean hasAnchor(String anchor) {
    return inProse(HEADING)
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .anyMatch(anchor::equals);
  }

  private Stream<String> inProse(Pattern pattern) {
    return pattern.matcher(BLOCK.matcher(text).replaceAll("")).results().map(it -> it.group(1));
  }
}
