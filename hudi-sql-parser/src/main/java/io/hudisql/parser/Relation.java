package io.hudisql.parser;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table or a subquery, with the alias that the statement gives it. */
public abstract class Relation {
  private final @Nullable String alias;

  private Relation(@Nullable String alias) {
    this.alias = alias;
  }

  public final Optional<String> alias() {
    return Optional.ofNullable(alias);
  }

  /** A table or view, by name. */
  public static final class Table extends Relation {
    private final QualifiedName name;

    Table(QualifiedName name, @Nullable String alias) {
      super(alias);
      this.name = name;
    }

    public QualifiedName name() {
      return name;
    }
  }

  /** A query in parentheses. */
  public static final class Subquery extends Relation {
    private final Fragment query;

    Subquery(Fragment query, @Nullable String alias) {
      super(alias);
      this.query = query;
    }

    /** The query, without the parentheses around it. */
    public Fragment query() {
      return query;
    }
  }
}
