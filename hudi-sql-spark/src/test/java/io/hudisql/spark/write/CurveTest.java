package io.hudisql.spark.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CurveTest {
  private static final int SIDE_BITS = 3;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void hilbertsCurveVisitsEachCellAndOnlyStepsToNeighbours(int axes) {
    Map<Long, int[]> cells = new TreeMap<>();
    for (int cell = 0; cell < 1 << (SIDE_BITS * axes); cell++) {
      int number = cell;
      int[] point =
          IntStream.range(0, axes).map(axis -> (number >> (SIDE_BITS * axis)) & 7).toArray();
      int[] twisted = point.clone();
      Curve.twist(twisted);
      long place = 0;
      for (int bit = 12; bit >= 0; bit--) {
        for (int value : twisted) {
          place = place * 2 + ((value >> bit) & 1);
        }
      }
      cells.put(place, point);
    }
    List<int[]> path = new ArrayList<>(cells.values());
    assertThat(path).hasSize(1 << (SIDE_BITS * axes));
    for (int i = 1; i < path.size(); i++) {
      int[] from = path.get(i - 1);
      int[] to = path.get(i);
      assertThat(IntStream.range(0, axes).map(axis -> Math.abs(from[axis] - to[axis])).sum())
          .isOne();
    }
  }
}
