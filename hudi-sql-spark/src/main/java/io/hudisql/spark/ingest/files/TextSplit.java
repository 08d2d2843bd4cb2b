package io.hudisql.spark.ingest.files;

import io.hudisql.planner.stage.Producer;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.table.error.HudiSqlException;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.Iterator;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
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

  TextSplit(InputFile file, long start, long end) {
    this.file = file;
    this.start = start;
    this.end = end;
  }

  Iterator<InternalRow> rows(
      TextFormat format, TextFile.Decoding decoding, Reading reading, Configuration conf) {
    try {
      TextFile text = decoding.open(file, conf);
      TextFormat.Layout layout =
          format.layout(text.head(), reading, reading.fromFolders(file.path()));
      boolean split = end - start < file.length() && text.canBeSplit() && layout.hasRecordPerLine();
      if (!split && start > 0) {
        return Collections.emptyIterator();
      }

      // For input_file_name() and its kin.
      InputFileBlockHolder.set(
          InputFile.withoutPassword(file.path().toUri().toString()),
          start,
          (split ? end : file.length()) - start);
      Reader lines = text.lines(start, split ? end : file.length());
      TaskContext.get()
          .addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeQuietly(lines));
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
              String line = ", line " + records.line() + (start == 0 ? "" : " after byte " + start);
              throw explained(failure, decoding, file.name() + line, split);
            }
          });
    } catch (IOException | RuntimeException failure) {
      throw explained(failure, decoding, file.name(), false);
    }
  }

  private static HudiSqlException explained(
      Exception failure, TextFile.Decoding decoding, String place, boolean split) {
    if (ExceptionUtils.indexOfType(failure, CharacterCodingException.class) >= 0) {
      return decoding.failed().at(place);
    }
    if (failure instanceof Misfit) {
      return ((Misfit) failure).at(place);
    }
    IOException unreadable = ExceptionUtils.throwableOfType(failure, IOException.class);
    String problem =
        String.valueOf((unreadable == null ? failure : unreadable).getMessage()).split("\n", -1)[0];
    return new Misfit(
            problem + (split ? ". If its records span lines, set 'multiLine' to true" : ""))
        .at(place)
        .causedBy(failure);
  }
}
