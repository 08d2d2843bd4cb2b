package io.hudisql.spark.ingest.debezium;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Where a change stands in the database's log. PostgreSQL's transactions come in the order of their
 * commits, so its addresses alone do not rise.
 */
final class LogPlace implements Serializable {
  static final long UNKNOWN = -1;

  private static final long serialVersionUID = 1L;
  private static final int BITS_IN_BINLOG = 40;

  /** Addresses of different servers say nothing of each other. */
  @JsonProperty final String server;

  @JsonProperty final long transaction;

  /** The address of the commit before the transaction. */
  @JsonProperty final long after;

  /**
   * Twice the address, and one more for the second half of a change of key. Several may be equal.
   */
  @JsonProperty final long address;

  /** By the database's clock, in milliseconds. */
  @JsonProperty final long time;

  @JsonCreator
  LogPlace(
      @JsonProperty("server") String server,
      @JsonProperty("transaction") long transaction,
      @JsonProperty("after") long after,
      @JsonProperty("address") long address,
      @JsonProperty("time") long time) {
    this.server = server;
    this.transaction = transaction;
    this.after = after;
    this.address = address;
    this.time = time;
  }

  /** Nothing for a connector whose log we do not know. */
  static @Nullable LogPlace of(Message source, boolean takesNewKey) {
    String server = source.text("name") + "/" + source.text("server_id");
    long time = timeOf(source);
    if (hasBinlog(source)) {
      // Its 'row' is left out, as that starts again within a compressed transaction.
      String file = source.text("file");
      long number = digitsAt(file, file.lastIndexOf('.') + 1);
      long position = source.number("pos", UNKNOWN);
      return position < 0
          ? null
          : new LogPlace(server, 0, 0, 2 * ((number << BITS_IN_BINLOG) + position), time);
    }
    long lsn =
        source.text("connector").equals("postgresql") ? source.number("lsn", UNKNOWN) : UNKNOWN;
    return lsn < 0
        ? null
        : new LogPlace(
            server,
            source.number("txId", 0),
            digitsAt(source.text("sequence"), 2),
            2 * lsn + (takesNewKey ? 1 : 0),
            time);
  }

  static boolean hasBinlog(Message source) {
    String connector = source.text("connector");
    return connector.equals("mysql") || connector.equals("mariadb");
  }

  static long timeOf(Message source) {
    return source.number("ts_ms", 0);
  }

  /** The number that starts there, as in ["123","456"] or binlog.000007; 0 if none does. */
  private static long digitsAt(String text, int start) {
    long number = 0;
    for (int i = start; i < text.length() && Character.isDigit(text.charAt(i)); i++) {
      number = number * 10 + Character.digit(text.charAt(i), 10);
    }
    return number;
  }

  /** False where that is not certain. */
  boolean isBefore(LogPlace other) {
    return transaction == other.transaction ? address < other.address : after < other.after;
  }
}
