package io.hudisql.spark.ingest.files;

import io.hudisql.spark.ingest.InputFile;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A format of text files. Each file's head says how the rest of it is laid out. */
interface TextFormat extends Serializable {
  /** False if values go by position. */
  default boolean namesColumns() {
    return true;
  }

  /** Whether a record that has this line might go on in the next. */
  boolean mayGoOn(String line);

  /** One file's layout. */
  interface Layout {
    /** Whether, as far as the head shows, no record spans lines. */
    boolean hasRecordPerLine();

    default char lineEnd() {
      return '\n';
    }

    /**
     * Starts to read.
     *
     * @param text the file, or whole lines of it
     * @param startingRow the values of the columns that the file lacks
     */
    Records open(Reader text, boolean fromTop, @Nullable Object[] startingRow) throws IOException;
  }

  /** Rows in the making. */
  interface Records {
    /** Null at the end. */
    @Nullable Object @Nullable [] next() throws IOException;

    /** Of the record last read, counted from the start of the text. */
    long line();

    /**
     * Reads on to the end of that record, even if it was a {@link Misfit}, and returns its offset.
     */
    long end() throws IOException;

    /** Where it begins, once {@link #end} has been called or the text has proved malformed. */
    long start(Tape text) throws IOException;

    /** Whether the line at this offset may begin the record after a malformed one. */
    default boolean mayResume(Tape text, long line) throws IOException {
      return true;
    }

    /** What a new parser must read before that line. */
    default String opening() {
      return "";
    }
  }

  /**
   * Works out how a file is laid out.
   *
   * @param head the first characters, which may end within a record
   */
  Layout layout(String head, Reading reading, Set<Integer> givenByFolders) throws IOException;

  /** As {@link SourceFormat#infer}. */
  StructType infer(TextFiles texts, List<InputFile> files, Reading known);
}
