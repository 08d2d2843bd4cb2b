package io.hudisql.core.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads random rows of what parquet-mr writes, in each of its page versions and encodings. */
class ChunkReaderTest {
  private static final int ROWS = 3000;
  private static final int BATCH_ROWS = 500;
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message m {
            optional int32 small; required int64 large; optional boolean flag; optional double real;
            optional fixed_len_byte_array(3) narrow; optional fixed_len_byte_array(12) wide;
            optional binary text;
          }""");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "PARQUET_1_0, GZIP, true, false",
    "PARQUET_1_0, UNCOMPRESSED, false, true",
    "PARQUET_2_0, SNAPPY, true, true",
    "PARQUET_2_0, ZSTD, false, false"
  })
  void readsChosenRows(
      WriterVersion version, CompressionCodecName codec, boolean dictionary, boolean indexed)
      throws IOException {
    Random random = new Random(version.name().hashCode() + codec.name().hashCode());
    // Few values at first, so that a dictionary is given up midway; and whole pages of NULLs.
    List<Long> seeds = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      boolean isNull = row / 400 == 2 || (row > 1500 && random.nextInt(4) == 0);
      seeds.add(isNull ? null : (long) random.nextInt(row < 600 ? 9 : 2_000_000) - 4);
    }
    Configuration conf = new Configuration();
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(folder.resolve("f").toUri());
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(path)
            .withType(SCHEMA)
            .withWriterVersion(version)
            .withCompressionCodec(codec)
            .withDictionaryEncoding(dictionary)
            .withDictionaryPageSize(500)
            .withPageRowCountLimit(170)
            .build()) {
      for (Long seed : seeds) {
        writer.write(rowOf(seed));
      }
    }

    HadoopInputFile file = HadoopInputFile.fromPath(path, conf);
    try (ParquetFileReader footer = ParquetFileReader.open(file);
        SeekableInputStream in = file.newStream();
        ChunkReaders readers = new ChunkReaders(conf)) {
      for (ColumnChunkMetaData chunk : footer.getRowGroups().get(0).getColumns()) {
        ColumnDescriptor column = SCHEMA.getColumnDescription(chunk.getPath().toArray());
        String name = chunk.getPath().toDotString();
        boolean text = name.equals("text");
        ChunkReader reader =
            readers.open(in, column, chunk, indexed ? footer.readOffsetIndex(chunk) : null, text);
        ColumnValues values = new ColumnValues(BATCH_ROWS, text);
        for (int first = 0; first < ROWS; first += BATCH_ROWS) {
          int oneIn = List.of(1, 3, 300).get(random.nextInt(3));
          int[] rows =
              IntStream.range(0, BATCH_ROWS).filter(i -> random.nextInt(oneIn) == 0).toArray();
          reader.read(first, rows, rows.length, values);
          for (int i = 0; i < rows.length; i++) {
            assertThat(valueAt(values, i))
                .as("%s in row %d", name, first + rows[i])
                .isEqualTo(expected(name, seeds.get(first + rows[i])));
          }
        }
      }
    }
  }

  private static Group rowOf(Long seed) {
    Group row = new SimpleGroup(SCHEMA).append("large", seed == null ? 0 : seed << 33);
    if (seed == null) {
      return row;
    }
    byte[] bytes = ByteBuffer.allocate(12).putInt((int) (seed >> 63)).putLong(seed).array();
    return row.append("small", seed.intValue())
        .append("flag", seed % 2 == 0)
        .append("real", seed / 3.0)
        .append("narrow", Binary.fromConstantByteArray(bytes, 9, 3))
        .append("wide", Binary.fromConstantByteArray(bytes))
        .append("text", seed == 0 ? "" : "é" + seed);
  }

  private static Object expected(String column, Long seed) {
    if (seed == null) {
      return column.equals("large") ? (Object) 0L : null;
    }
    return switch (column) {
      case "large" -> seed << 33;
      case "flag" -> seed % 2 == 0 ? 1L : 0L;
      case "real" -> Double.doubleToLongBits(seed / 3.0);
      case "text" -> seed == 0 ? "" : "é" + seed;
      default -> seed;
    };
  }

  private static Object valueAt(ColumnValues values, int row) {
    if (values.missing[row] != 0) {
      return null;
    }
    return values.arrays.length == 0
        ? (Object) values.numbers[row]
        : new String(values.arrays[row], values.offset(row), values.length(row), UTF_8);
  }
}
