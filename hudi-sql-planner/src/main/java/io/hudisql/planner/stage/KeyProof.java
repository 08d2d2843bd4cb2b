package io.hudisql.planner.stage;

import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Spells the keys of one task's rows that are not staged, and notes enough to tell if any repeats.
 */
public final class KeyProof {
  private final Numbers hashes;
  private final NewKeys keys;
  private final boolean keyed;

  public KeyProof(ChangeFormat format, int tasks) {
    hashes = new Numbers(tasks);
    keys = new NewKeys(format, hashes.runs);
    keyed = format.schema.definition().keyed();
  }

  /**
   * The key of a row in the payload's form. It is valid until the next call.
   *
   * @param scope the {@link ChangeFormat#scopeHash} of the row's partition
   */
  public UTF8String keyOf(UnsafeRow row, long scope, Block block) {
    UTF8String key = keys.of(row);
    if (keyed) {
      long hash = ChangeFormat.keyHash(key, scope);
      hashes.keep(hash);
      long offset = block.add(Long.BYTES);
      Platform.putLong(block.bytes(), offset, hash);
    }
    return key;
  }

  public Numbers summary() {
    return hashes;
  }

  /** False also where two keys only share their hash. */
  public static boolean areUnique(List<Numbers> tasks, Supplier<JavaRDD<byte[]>> blocks) {
    return Repeats.find(
                tasks,
                blocks,
                (record, hash) -> hash.accept(Platform.getLong(record.base(), record.offset())))
            .surplus()
        == 0;
  }
}
