package io.hudisql.spark.ingest.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.hudisql.planner.stage.Producer;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.Rejects;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A range of a text file. Where the file cannot be split, its first range stands for all of it. */
final class TextSplit implements Serializable {
  private static final long serialVersionUID = 1L;

  private final InputFile file;
  private final long start;
  private final long end;
  private long linesBefore;
  private boolean maySplit = true;

  TextSplit(InputFile file, long start, long end) {
    this.file = file;
    this.start = start;
    this.end = end;
  }

  /**
   * For {@link Rejects}, tells each part of a file how many lines are before it. A file in which a
   * record may span lines is read whole, as each half of one would be taken for a record.
   */
  static void number(
      SparkSession session, List<TextSplit> splits, TextFormat format, TextFile.Decoding decoding) {
    List<TextSplit> parts = new ArrayList<>(splits);
    parts.removeIf(TextSplit::isWhole);
    Iterator<Long> counts =
        FileTasks.map(
                session,
                parts,
                part -> part.file,
                (part, conf) -> part.countLines(format, decoding.open(part.file, conf)))
            .iterator();
    Map<InputFile, Long> lines = new HashMap<>();
    Set<InputFile> whole = new HashSet<>();
    for (TextSplit part : parts) {
      long count = counts.next();
      part.linesBefore = lines.merge(part.file, count, Long::sum) - count;
      if (count < 0) {
        whole.add(part.file);
      }
    }
    parts.forEach(part -> part.maySplit = !whole.contains(part.file));
  }

  private boolean isWhole() {
    return end - start == file.length();
  }

  /** Negative if the file must not be split. */
  private long countLines(TextFormat format, TextFile text) throws IOException {
    if (!text.canBeSplit()) {
      return -1;
    }
    try (Reader lines = text.lines(start, end, true)) {
      Tape tape = new Tape(lines, '\n');
      for (long at = 0; tape.charAt(at) != Tape.END; tape.pass(at)) {
        long next = tape.nextLine(at);
        if (format.mayGoOn(tape.between(at, next))) {
          return -1;
        }
        at = next;
      }
      return tape.line() - 1;
    }
  }

  /**
   * @param describes whether to give {@link TextRecords}, or else to fail for a record that does
   *     not fit
   */
  Iterator<InternalRow> rows(
      TextFormat format,
      TextFile.Decoding decoding,
      Reading reading,
      boolean describes,
      Configuration conf) {
    try {
      TextFile text = decoding.open(file, conf);
      TextFormat.Layout layout =
          format.layout(text.head(), reading, reading.fromFolders(file.path()));
      boolean split = maySplit && !isWhole() && text.canBeSplit() && layout.hasRecordPerLine();
      if (!split && start > 0) {
        return Collections.emptyIterator();
      }
      // For input_file_name() and its kin.
      InputFileBlockHolder.set(
          InputFile.withoutPassword(file.path().toUri().toString()),
          start,
          (split ? end : file.length()) - start);
      Reader lines = text.lines(start, split ? end : file.length(), describes);
      TaskContext.get()
          .addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeQuietly(lines));
      if (describes) {
        return new TextRecords(file, layout, reading, decoding, lines, start == 0, linesBefore);
      }
      TextFormat.Records records = layout.open(lines, start == 0, reading.startingRow(file.path()));
      return Producer.of(
          () -> {
            try {
              @Nullable Object[] row = records.next();
              if (row == null) {
                lines.close();
                return null;
              }
              reading.checkNotNull(row);
              return new GenericInternalRow(row);
            } catch (IOException | RuntimeException failure) {
              if (ExceptionUtils.indexOfType(failure, CharacterCodingException.class) >= 0) {
                // Text is decoded ahead of the parser, whose line would mislead.
                throw decoding.failed().at(file.name());
              }
              String line = ", line " + records.line() + (start == 0 ? "" : " after byte " + start);
              HudiSqlException error =
                  misfit(failure, decoding, split).at(file.name() + line).causedBy(failure);
              throw isOfStorage(failure) ? error : Rejects.advised(error);
            }
          });
    } catch (IOException | RuntimeException failure) {
      throw misfit(failure, decoding, false).at(file.name()).causedBy(failure);
    }
  }

  private static boolean isOfStorage(Exception failure) {
    IOException cause = ExceptionUtils.throwableOfType(failure, IOException.class);
    return cause != null && !(cause instanceof JsonProcessingException);
  }

  /** What a failure to read says of the text. */
  static Misfit misfit(Exception failure, TextFile.Decoding decoding, boolean split) {
    if (ExceptionUtils.indexOfType(failure, CharacterCodingException.class) >= 0
        || String.valueOf(failure.getMessage()).indexOf(TextFile.UNDECODABLE) >= 0) {
      return decoding.failed();
    }
    if (failure instanceof Misfit) {
      return (Misfit) failure;
    }
    IOException unreadable = ExceptionUtils.throwableOfType(failure, IOException.class);
    String problem =
        String.valueOf((unreadable == null ? failure : unreadable).getMessage()).split("\n", -1)[0];
    return new Misfit(
        problem + (split ? ". If its records span lines, set 'multiLine' to true" : ""));
  }
}
