package io.hudisql.planner.plan;

import io.hudisql.table.snapshot.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.common.model.HoodieFileGroupId;

/** Numbers the slices that an attempt reads, so that a row's address fits in one long. */
public final class SliceNumbers {
  private final List<Slice> slices = new ArrayList<>();
  private final Map<HoodieFileGroupId, Integer> numbers = new HashMap<>();

  public synchronized int number(Slice slice) {
    return numbers.computeIfAbsent(
        slice.group(),
        group -> {
          slices.add(slice);
          return slices.size() - 1;
        });
  }

  public synchronized Slice slice(int number) {
    return slices.get(number);
  }
}
