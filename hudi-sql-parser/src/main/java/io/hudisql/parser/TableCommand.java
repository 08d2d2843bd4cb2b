package io.hudisql.parser;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A command on one table: what it does, and those of its clauses that were written. */
public final class TableCommand implements Statement {
  /** The name that a {@link #query} has in place of its path. */
  public static final String FILES_IN_QUERY = "_";

  /** What the command does. */
  public enum Kind {
    ADD_CONSTRAINT,
    CHECK_TABLE,
    CLUSTER_BY,
    COPY_INTO,
    CREATE_INDEX,
    DESCRIBE_DETAIL,
    DESCRIBE_HISTORY,
    DROP_CONSTRAINT,
    DROP_INDEX,
    DROP_MATERIALIZED_VIEW,
    OPTIMIZE,
    REFRESH_INDEX,
    REFRESH_MATERIALIZED_VIEW,
    RESET_POSITION,
    RESTORE,
    REVERT_COMMIT,
    RUN_COMPACTION,
    SCHEDULE_COMPACTION,
    SHOW_COMPACTION,
    SHOW_CREATE_EXTERNAL_TABLE,
    SHOW_CREATE_MATERIALIZED_VIEW,
    SHOW_INDEXES,
    SHOW_POSITIONS,
    VACUUM;

    /** As it is written in SQL. */
    public String words() {
      return name().replace('_', ' ');
    }
  }

  /** The clauses that hold an expression. */
  public enum Value {
    CONDITION,
    HOURS,
    LIMIT,
    /** A glob for the files that COPY INTO reads. */
    PATTERN,
    /** What stands in place of the table's name: its path, or IDENTIFIER(...). */
    TABLE,
    /** The path that COPY INTO reads, or the name of a position. */
    SOURCE,
    TIMESTAMP,
    VERSION
  }

  /** The clauses that are there or not. */
  public enum Flag {
    CASCADE,
    DRY_RUN,
    FULL,
    IF_EXISTS,
    IF_NOT_EXISTS
  }

  private final Parts parts;

  private TableCommand(Parts parts) {
    this.parts = parts;
  }

  public Kind kind() {
    return parts.kind;
  }

  /** Empty if the table is given by {@link Value#TABLE}. */
  public Optional<QualifiedName> table() {
    return Optional.ofNullable(parts.table);
  }

  public Map<Value, Fragment> values() {
    return Collections.unmodifiableMap(parts.values);
  }

  public boolean has(Flag flag) {
    return parts.flags.contains(flag);
  }

  /** The name of a constraint, an index, a file format or an outside reader; else empty. */
  public String name() {
    return parts.name;
  }

  /** What an outside reader is to call the table. */
  public Optional<QualifiedName> nameOutside() {
    return Optional.ofNullable(parts.nameOutside);
  }

  /** What follows USING in CREATE INDEX, or the empty string. */
  public String indexType() {
    return parts.indexType;
  }

  /** Those of ZORDER BY, of CLUSTER BY or of an index. */
  public List<QualifiedName> columns() {
    return Collections.unmodifiableList(parts.columns);
  }

  /** What COPY INTO selects from its files. */
  public Optional<Fragment> query() {
    return Optional.ofNullable(parts.query);
  }

  /** The names that COPY INTO lists. */
  public List<Fragment> files() {
    return Collections.unmodifiableList(parts.files);
  }

  /** Those of COPY INTO, or of an index and its columns. All have names. */
  public List<Argument> options() {
    return Collections.unmodifiableList(parts.options);
  }

  static final class Parts {
    final Kind kind;
    final Map<Value, Fragment> values = new EnumMap<>(Value.class);
    final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    final List<QualifiedName> columns = new ArrayList<>();
    final List<Argument> options = new ArrayList<>();
    final List<Fragment> files = new ArrayList<>();
    @Nullable Fragment query;
    @Nullable QualifiedName table;
    @Nullable QualifiedName nameOutside;
    String name = "";
    String indexType = "";

    Parts(Kind kind) {
      this.kind = kind;
    }

    TableCommand build() {
      return new TableCommand(this);
    }
  }
}
