package io.hudisql.spark.ingest.files;

import io.hudisql.planner.stage.Producer;
import io.hudisql.planner.stage.RowFaults;
import io.hudisql.spark.ingest.InputFile;
import io.hudisql.spark.ingest.Rejects;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Gives each record of a text as its values and a {@link Rejects#RECORD}, whether it fits or not.
 */
final class TextRecords extends Producer<InternalRow> {
  private final InputFile file;
  private final TextFormat.Layout layout;
  private final Reading reading;
  private final TextFile.Decoding decoding;
  private final Reader text;
  private final Tape tape;
  private final long linesBefore;
  private final @Nullable Object[] startingRow;
  private @Nullable Misfit inFolders;
  private TextFormat.@Nullable Records records;

  /**
   * @param text whole lines of the file, with {@link TextFile#UNDECODABLE} for any bad bytes
   */
  TextRecords(
      InputFile file,
      TextFormat.Layout layout,
      Reading reading,
      TextFile.Decoding decoding,
      Reader text,
      boolean fromTop,
      long linesBefore)
      throws IOException {
    this.file = file;
    this.layout = layout;
    this.reading = reading;
    this.decoding = decoding;
    this.text = text;
    this.tape = new Tape(text, layout.lineEnd());
    this.linesBefore = linesBefore;
    @Nullable Object[] row = new Object[reading.declared().length()];
    try {
      row = reading.startingRow(file.path());
    } catch (Misfit misfit) {
      inFolders = misfit;
    }
    startingRow = row;
    records = layout.open(tape, fromTop, startingRow);
  }

  @Override
  protected @Nullable InternalRow produce() {
    try {
      InternalRow row = records == null ? null : readFrom(records);
      if (row == null) {
        text.close();
      }
      return row;
    } catch (IOException unreadable) {
      throw TextSplit.misfit(unreadable, decoding, false).at(file.name()).causedBy(unreadable);
    }
  }

  private @Nullable InternalRow readFrom(TextFormat.Records parser) throws IOException {
    @Nullable Object[] values = startingRow;
    Misfit misfit = inFolders;
    long end;
    try {
      try {
        values = parser.next();
        if (values == null) {
          tape.checkWasReadable();
          return null;
        }
        reading.checkNotNull(values);
      } catch (Misfit found) {
        misfit = misfit == null ? found : misfit;
      }
      end = parser.end();
    } catch (IOException | RuntimeException failure) {
      tape.checkWasReadable();
      return afterMalformed(parser, TextSplit.misfit(failure, decoding, false));
    }
    long start = parser.start(tape);
    tape.pass(start);
    return row(Objects.requireNonNull(values), tape.between(start, end), misfit);
  }

  /** A parser cannot go on after text that is malformed, so a new one starts on a later line. */
  private InternalRow afterMalformed(TextFormat.Records parser, Misfit misfit) throws IOException {
    long start = parser.start(tape);
    tape.pass(start);
    long next = tape.nextLine(start);
    while (tape.charAt(next) != Tape.END && !parser.mayResume(tape, next)) {
      next = tape.nextLine(next);
    }
    InternalRow row = row(startingRow, tape.between(start, next), misfit);
    if (tape.charAt(next) == Tape.END) {
      records = null;
    } else {
      tape.restart(next, parser.opening());
      records = layout.open(tape, false, startingRow);
    }
    return row;
  }

  private InternalRow row(@Nullable Object[] values, String record, @Nullable Misfit found) {
    Misfit misfit = record.indexOf(TextFile.UNDECODABLE) < 0 ? found : decoding.failed();
    @Nullable Object[] row = Arrays.copyOf(values, values.length + 1);
    row[values.length] =
        Rejects.record(
            file.name(),
            linesBefore + tape.line(),
            record.replace(TextFile.UNDECODABLE, '\ufffd'),
            misfit == null ? null : RowFaults.reason(misfit.at(file.name())));
    return new GenericInternalRow(row);
  }
}
