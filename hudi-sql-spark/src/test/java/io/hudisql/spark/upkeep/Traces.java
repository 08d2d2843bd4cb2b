package io.hudisql.spark.upkeep;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import java.util.zip.GZIPInputStream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.bloom.BloomFilterFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;

/**
 * Searches files for a text without trusting their formats: in their bytes, and in whatever
 * decompresses from any offset. That reaches pages, dictionaries, log blocks and HFile blocks.
 */
final class Traces {
  private static final String GZIP = "\u001f\u008b\u0008";
  private static final String ZSTD = "(\u00b5/\u00fd";

  private Traces() {}

  /** The files under the folder that hold the text, relative to it. */
  static List<String> of(String text, Path folder) throws IOException {
    List<String> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (holds(Files.readAllBytes(file), text)
            || bloomFilterHolds(file, text)
            || manifestHolds(file, text)) {
          found.add(folder.relativize(file).toString());
        }
      }
    }
    return found;
  }

  private static boolean holds(byte[] content, String text) {
    String bytes = new String(content, ISO_8859_1);
    boolean found = bytes.contains(text);
    for (String magic : List.of(GZIP, ZSTD)) {
      for (int at = bytes.indexOf(magic); at >= 0 && !found; at = bytes.indexOf(magic, at + 1)) {
        found =
            holds(
                decompress(new ByteArrayInputStream(content, at, content.length - at), magic),
                text);
      }
    }
    return found;
  }

  private static byte[] decompress(InputStream compressed, String magic) {
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    try (InputStream in =
        magic.equals(GZIP) ? new GZIPInputStream(compressed) : new ZstdInputStream(compressed)) {
      for (int next = in.read(); next >= 0; next = in.read()) {
        plain.write(next);
      }
      return plain.toByteArray();
    } catch (IOException pastTheFrame) {
      return plain.toByteArray();
    }
  }

  /** Avro's deflate has no magic bytes. */
  private static boolean manifestHolds(Path file, String text) throws IOException {
    if (!file.toString().endsWith(".avro")) {
      return false;
    }
    try (DataFileReader<Object> records =
        new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
      return StreamSupport.stream(records.spliterator(), false)
          .anyMatch(record -> record.toString().contains(text));
    }
  }

  private static boolean bloomFilterHolds(Path file, String key) throws IOException {
    if (!file.toString().endsWith(".parquet")) {
      return false;
    }
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(
                new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()))) {
      Map<String, String> footer = reader.getFileMetaData().getKeyValueMetaData();
      String filter = footer.get("org.apache.hudi.bloomfilter");
      return filter != null
          && BloomFilterFactory.fromString(filter, footer.get("hoodie_bloom_filter_type_code"))
              .mightContain(key);
    }
  }
}
