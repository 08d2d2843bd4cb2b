package io.hudisql.core.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CounterFrameTest {
  private static final int ROWS = 20_000;
  private static final int REFUSED = -1;

  @Test
  void countersTakeASeventhOfAByteARow() throws IOException {
    for (long first : new long[] {0, 123_457, 999_001, 65_000}) {
      long[] numbers = LongStream.range(first, first + ROWS).toArray();
      for (int width : new int[] {Integer.BYTES, Long.BYTES}) {
        assertThat(frameSize(width, numbers, number(width))).isBetween(1, ROWS / 7);
      }
      for (String prefix : List.of("", "20240101120000000_12_")) {
        assertThat(frameSize(Leaf.VARIABLE_WIDTH, numbers, text(prefix, "")))
            .isBetween(1, ROWS / 7);
      }
    }
  }

  @Test
  void otherValuesAreLeftToZstandard() throws IOException {
    assertThat(frameSize(Long.BYTES, new Random(1).longs(ROWS).toArray(), number(Long.BYTES)))
        .isEqualTo(REFUSED);
    assertThat(frameSize(Long.BYTES, new long[ROWS], number(Long.BYTES))).isEqualTo(REFUSED);
    assertThat(frameSize(Long.BYTES, new long[0], number(Long.BYTES))).isEqualTo(REFUSED);
  }

  @Test
  void everyFrameOfDisturbedCountersDecodesToItsPage() throws IOException {
    Random random = new Random(2);
    int frames = 0;
    for (int round = 0; round < 400; round++) {
      long[] numbers = new long[1 + random.nextInt(2 * ROWS)];
      long next = random.nextLong() >> random.nextInt(64);
      int step = new int[] {1, 1, 1, -1, 2, 10, 256}[random.nextInt(7)];
      int calm = 1 << (8 + random.nextInt(10));
      for (int i = 0; i < numbers.length; i++) {
        next += random.nextInt(calm) == 0 ? random.nextInt(2000) - 100 : step;
        numbers[i] = next;
      }
      int width = Integer.BYTES * random.nextInt(3);
      LongFunction<byte[]> spelling =
          width == Leaf.VARIABLE_WIDTH
              ? text("k".repeat(random.nextInt(20)), "s".repeat(random.nextInt(6)))
              : number(width);
      frames += frameSize(width, numbers, spelling) == REFUSED ? 0 : 1;
    }
    assertThat(frames).isGreaterThan(100);
  }

  private static LongFunction<byte[]> number(int width) {
    return number ->
        Arrays.copyOf(
            ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(number).array(), width);
  }

  private static LongFunction<byte[]> text(String prefix, String suffix) {
    return number -> (prefix + number + suffix).getBytes(UTF_8);
  }

  /** Has Zstandard's own decoder judge the frame, whole and as a stream, and also Trino's. */
  private static int frameSize(int width, long[] numbers, LongFunction<byte[]> spelling)
      throws IOException {
    PlainValues values = new PlainValues(width);
    for (long number : numbers) {
      byte[] value = spelling.apply(number);
      int start = values.reserve(value.length);
      System.arraycopy(value, 0, values.bytes().array(), start, value.length);
    }
    ByteSink page = new ByteSink();
    page.write(new byte[] {4, 0, 0, 0, -64, -72, 2, 1}, 0, numbers.length % 2 == 0 ? 8 : 0);
    page.write(values.bytes().array(), 0, values.bytes().size());
    ByteSink out = new ByteSink();
    if (!new CounterFrame(page, out).write(values)) {
      return REFUSED;
    }
    byte[] frame = Arrays.copyOf(out.array(), out.size());
    ByteBuffer expected = ByteBuffer.wrap(page.array(), 0, page.size());
    assertThat(ByteBuffer.wrap(Zstd.decompress(frame, page.size()))).isEqualTo(expected);
    try (ZstdInputStream stream = new ZstdInputStream(new ByteArrayInputStream(frame))) {
      assertThat(ByteBuffer.wrap(stream.readAllBytes())).isEqualTo(expected);
    }
    byte[] byTrino = new byte[page.size()];
    new ZstdDecompressor().decompress(frame, 0, frame.length, byTrino, 0, byTrino.length);
    assertThat(ByteBuffer.wrap(byTrino)).isEqualTo(expected);
    return frame.length;
  }
}
