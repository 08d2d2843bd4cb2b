package io.hudisql.spark.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rows from small domains, so that keys collide and ordering values tie. */
final class RandomRows {
  static final int IDS = 1500;
  static final int TIMES = 6;
  static final int VALUES = 40;

  /** The first is repeated to give one partition enough rows for several row groups. */
  private static final List<@Nullable String> PARTITIONS = Arrays.asList("a", "a", "b/c", null);

  private final Dice dice;

  RandomRows(Dice dice) {
    this.dice = dice;
  }

  /** Rows with distinct, ascending ids, which gives files key ranges to prune by. */
  List<Row> load(int percentOfIds) {
    List<Row> rows = new ArrayList<>();
    for (int id = 0; id < IDS; id++) {
      if (dice.percent(percentOfIds)) {
        rows.add(row(id));
      }
    }
    return rows;
  }

  /** A few rows: new ones, new versions of stored ones, and maybe several versions of one. */
  List<Row> batch(List<Row> stored) {
    int percentStored = stored.isEmpty() ? 0 : dice.pick(List.of(0, 50, 90));
    int percentRepeated = dice.pick(List.of(0, 0, 30));
    // The low bound fills gaps and brings deleted keys back; the high one seldom meets a key.
    int idBound = dice.pick(List.of(2 * IDS, 1000 * IDS));
    List<Row> rows = new ArrayList<>();
    for (int size = dice.pick(List.of(1, 4, 12, 60)); rows.size() < size; ) {
      if (!rows.isEmpty() && dice.percent(percentRepeated)) {
        rows.add(newVersionOf(dice.pick(rows)));
      } else if (dice.percent(percentStored)) {
        rows.add(newVersionOf(dice.pick(stored)));
      } else {
        rows.add(row(dice.below(idBound)));
      }
    }
    return rows;
  }

  /** The rows, with NULL in one column of one of them. */
  List<Row> withOneNull(List<Row> rows, String column) {
    List<Row> copy = new ArrayList<>(rows);
    int index = dice.below(copy.size());
    copy.set(index, copy.get(index).with(column, null));
    return copy;
  }

  @Nullable String partition() {
    return dice.pick(PARTITIONS);
  }

  @Nullable String word() {
    return dice.sometimesNull(dice.pick(List.of("ash", "elm", "fir", "oak", "größe", "")));
  }

  @Nullable Integer value() {
    return dice.sometimesNull(dice.below(VALUES));
  }

  /** Keeps some columns as they are, since a writer treats unchanged columns differently. */
  private Row newVersionOf(Row old) {
    Row fresh = row(0);
    Row version = old.with("ts", fresh.get("ts"));
    for (String column : List.of("v", "note", "who", "tags", "scores")) {
      if (dice.percent(40)) {
        version = version.with(column, fresh.get(column));
      }
    }
    return dice.percent(15) ? version.with("p", fresh.get("p")) : version;
  }

  private Row row(int id) {
    Row row =
        Row.ALL_NULL
            .with("id", id)
            .with("ts", dice.below(TIMES))
            .with("v", value())
            // Nearly unique, so that this column outgrows a dictionary.
            .with("note", dice.sometimesNull("note " + dice.below(Integer.MAX_VALUE)))
            .with("tags", dice.sometimesNull(dice.listOf(dice.below(4), this::word)))
            .with("scores", dice.sometimesNull(scores()))
            .with("p", partition());
    if (dice.percent(85)) {
      row = row.with("who.name", word());
      if (dice.percent(85)) {
        row = row.with("who.home.city", word()).with("who.home.zip", value());
      }
    }
    return row;
  }

  /** Sorted, as spark-sql prints a map. */
  private Map<String, @Nullable Integer> scores() {
    Map<String, @Nullable Integer> scores = new TreeMap<>();
    for (int entries = dice.below(3); entries > 0; entries--) {
      scores.put("k" + dice.below(4), value());
    }
    return scores;
  }
}
