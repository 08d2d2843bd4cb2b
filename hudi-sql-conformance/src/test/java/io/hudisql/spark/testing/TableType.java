package io.hudisql.spark.testing;

import java.util.Locale;

/** Hudi's two table types. A test marked {@link OnBothTableTypes} takes one as its parameter. */
public enum TableType {
  COW,
  MOR;

  /** The entry for TBLPROPERTIES, such as {@code type='cow'}. */
  public String property() {
    return "type='" + this + "'";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
