package io.hudisql.table.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * The content of small objects that never change, so that a process fetches each once, and never
 * one that it wrote. It takes at most a sixteenth of the heap, and at most 256 MB.
 */
public final class SmallObjects {
  public static final int LARGEST_BYTES = 1 << 20;

  private static final int BYTES_OF_A_KEY = 512;

  /** From table version 8, the name of a completed instant holds two times and is used once. */
  private static final Pattern COMPLETED_INSTANT = Pattern.compile("\\d{17}_\\d{17}\\.[a-z]+");

  private static final Cache<String, byte[]> CONTENTS =
      Caffeine.newBuilder()
          .maximumWeight(Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16))
          .weigher((String key, byte[] content) -> BYTES_OF_A_KEY + content.length)
          .build();

  private SmallObjects() {}

  /**
   * An object's content, which the caller must not change.
   *
   * @param version tells apart objects that had the same path
   */
  public static Optional<byte[]> find(Path path, long version) {
    return Optional.ofNullable(CONTENTS.getIfPresent(path + "#" + version));
  }

  public static boolean takes(long bytes) {
    return bytes <= LARGEST_BYTES;
  }

  public static void keep(Path path, long version, byte[] content) {
    if (takes(content.length)) {
      CONTENTS.put(path + "#" + version, content);
    }
  }

  public static boolean isCompletedInstant(Path path) {
    return COMPLETED_INSTANT.matcher(path.getName()).matches();
  }

  /** For a check that must see what the store has. */
  public static void forget(Path path, long version) {
    CONTENTS.invalidate(path + "#" + version);
  }
}
