package io.hudisql.core.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.ColumnIndexBuilder;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** Holds a file to what parquet-mr reads from it, and to what parquet-mr would say of its rows. */
final class FileJudge {
  private FileJudge() {}

  static ParquetFileReader open(MemoryFile file, FilterCompat.Filter filter) throws IOException {
    return ParquetFileReader.open(
        file,
        HadoopReadOptions.builder(TestFiles.CONF)
            .usePageChecksumVerification()
            .withRecordFilter(filter)
            .build());
  }

  /** Reads the rows that pass, pruning by statistics, dictionaries and page indexes. */
  static List<Row> read(MemoryFile file, FilterCompat.Filter filter) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (ParquetFileReader reader = open(file, filter)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (PageReadStore pages = reader.readNextFilteredRowGroup();
          pages != null;
          pages = reader.readNextFilteredRowGroup()) {
        RecordReader<Group> records =
            new ColumnIOFactory()
                .getColumnIO(schema)
                .getRecordReader(pages, new GroupRecordConverter(schema), filter);
        for (long i = 0; i < pages.getRowCount(); i++) {
          Group group = records.read();
          if (group != null && !records.shouldSkipCurrentRecord()) {
            rows.add(Row.from(group));
          }
        }
      }
    }
    return rows;
  }

  static void check(MemoryFile file, List<Row> expected) throws IOException {
    List<Row> actual = read(file, FilterCompat.NOOP);
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int i = 0; i < expected.size(); i++) {
      assertThat(actual.get(i)).as("row %d", i).isEqualTo(expected.get(i));
    }
    try (ParquetFileReader reader = open(file, FilterCompat.NOOP)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      int firstRow = 0;
      for (BlockMetaData block : reader.getRowGroups()) {
        int endRow = firstRow + (int) block.getRowCount();
        List<List<Row.Entry>> leaves = Row.shred(schema, expected.subList(firstRow, endRow));
        PageReadStore store = reader.readNextRowGroup();
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
          ColumnDescriptor column = schema.getColumns().get(leaf);
          ColumnChunkMetaData chunk = block.getColumns().get(leaf);
          List<Row.Entry> entries = leaves.get(leaf);
          checkStatistics(column, chunk, entries);
          List<List<Row.Entry>> pages = cutIntoPages(entries, reader.readOffsetIndex(chunk));
          ColumnIndex columnIndex = reader.readColumnIndex(chunk);
          if (columnIndex != null || !touchesLoneRow(reader, block, chunk)) {
            checkColumnIndex(column, columnIndex, pages);
          }
          int dictionaryPages = checkPages(file, chunk, reader.readOffsetIndex(chunk), pages);
          checkDictionary(
              column,
              store.getPageReader(column).readDictionaryPage(),
              pages.subList(0, dictionaryPages));
        }
        firstRow = endRow;
      }
    }
  }

  /** Whether one of the chunk's pages starts one row from where any page starts or ends. */
  private static boolean touchesLoneRow(
      ParquetFileReader reader, BlockMetaData block, ColumnChunkMetaData chunk) throws IOException {
    Set<Long> boundaries = new HashSet<>(Set.of(block.getRowCount()));
    for (ColumnChunkMetaData other : block.getColumns()) {
      boundaries.addAll(firstRows(reader.readOffsetIndex(other)));
    }
    return firstRows(reader.readOffsetIndex(chunk)).stream()
        .anyMatch(row -> row > 1 && (boundaries.contains(row - 1) || boundaries.contains(row + 1)));
  }

  static List<Long> firstRows(OffsetIndex index) {
    return IntStream.range(0, index.getPageCount()).mapToObj(index::getFirstRowIndex).toList();
  }

  static Statistics<?> statisticsOf(ColumnDescriptor column, List<Row.Entry> entries) {
    Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
    for (Row.Entry entry : entries) {
      if (entry.value() instanceof Boolean flag) {
        statistics.updateStats(flag);
      } else if (entry.value() instanceof Integer number) {
        statistics.updateStats((int) number);
      } else if (entry.value() instanceof Long number) {
        statistics.updateStats((long) number);
      } else if (entry.value() instanceof Float number) {
        statistics.updateStats((float) number);
      } else if (entry.value() instanceof Double number) {
        statistics.updateStats((double) number);
      } else if (entry.value() instanceof Binary binary) {
        statistics.updateStats(binary);
      } else {
        statistics.incrementNumNulls();
      }
    }
    return statistics;
  }

  private static void checkStatistics(
      ColumnDescriptor column, ColumnChunkMetaData chunk, List<Row.Entry> entries) {
    Statistics<?> expected =
        new ParquetMetadataConverter()
            .fromParquetStatistics(
                "parquet-mr version 1.13.1 (build x)",
                ParquetMetadataConverter.toParquetStatistics(statisticsOf(column, entries)),
                column.getPrimitiveType());
    assertThat(chunk.getValueCount()).isEqualTo(entries.size());
    assertThat((Object) chunk.getStatistics()).as("statistics of %s", column).isEqualTo(expected);
  }

  private static List<List<Row.Entry>> cutIntoPages(List<Row.Entry> entries, OffsetIndex index) {
    List<List<Row.Entry>> pages = new ArrayList<>();
    long row = 0;
    for (Row.Entry entry : entries) {
      if (entry.repetition() == 0) {
        if (pages.size() < index.getPageCount() && index.getFirstRowIndex(pages.size()) == row) {
          pages.add(new ArrayList<>());
        }
        row++;
      }
      pages.get(pages.size() - 1).add(entry);
    }
    assertThat(pages.size()).isEqualTo(index.getPageCount());
    return pages;
  }

  private static void checkColumnIndex(
      ColumnDescriptor column, ColumnIndex actual, List<List<Row.Entry>> pages) {
    PrimitiveType type = column.getPrimitiveType();
    ColumnIndexBuilder expected = ColumnIndexBuilder.getBuilder(type, 64);
    pages.forEach(page -> expected.add(statisticsOf(column, page)));
    assertThat(ParquetMetadataConverter.toParquetColumnIndex(type, actual))
        .as("column index of %s", column)
        .isEqualTo(ParquetMetadataConverter.toParquetColumnIndex(type, expected.build()));
  }

  /** Returns how many pages hold ids, having checked that those come first. */
  private static int checkPages(
      MemoryFile file, ColumnChunkMetaData chunk, OffsetIndex index, List<List<Row.Entry>> pages)
      throws IOException {
    EncodingStats encodings = chunk.getEncodingStats();
    int plainPages = encodings.getNumDataPagesEncodedAs(Encoding.PLAIN);
    int dictionaryPages = pages.size() - plainPages;
    assertThat(
            encodings.getDataEncodings().stream()
                .mapToInt(encodings::getNumDataPagesEncodedAs)
                .sum())
        .isEqualTo(pages.size());
    assertThat(encodings.hasDictionaryPages()).isEqualTo(dictionaryPages > 0);
    assertThat(chunk.getEncodings()).containsAll(encodings.getDataEncodings());
    long position = chunk.getFirstDataPageOffset();
    for (int i = 0; i < pages.size(); i++) {
      assertThat(index.getOffset(i)).isEqualTo(position);
      InputStream in =
          new ByteArrayInputStream(file.bytes(), (int) position, index.getCompressedPageSize(i));
      PageHeader header = Util.readPageHeader(in);
      assertThat(in.available()).isEqualTo(header.getCompressed_page_size());
      assertThat(header.isSetCrc()).isTrue();
      assertThat(header.getData_page_header().getNum_values()).isEqualTo(pages.get(i).size());
      assertThat(header.getData_page_header().getEncoding().name().equals("PLAIN"))
          .isEqualTo(i >= dictionaryPages);
      position += index.getCompressedPageSize(i);
    }
    assertThat(position).isEqualTo(chunk.getStartingPos() + chunk.getTotalSize());
    return dictionaryPages;
  }

  /** The rows were read correctly, so a dictionary of this size holds their values and no other. */
  private static void checkDictionary(
      ColumnDescriptor column, DictionaryPage dictionary, List<List<Row.Entry>> pages) {
    long used =
        pages.stream()
            .flatMap(List::stream)
            .map(Row.Entry::value)
            .filter(Objects::nonNull)
            .distinct()
            .count();
    assertThat(dictionary == null ? 0 : dictionary.getDictionarySize())
        .as("dictionary of %s", column)
        .isEqualTo(used);
  }
}
