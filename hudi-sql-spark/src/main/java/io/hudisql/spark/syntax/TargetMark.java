package io.hudisql.spark.syntax;

import io.hudisql.spark.compat.UnresolvedNode;
import java.util.Collections;
import org.apache.spark.sql.catalyst.analysis.NamedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Stands around a statement's target, and keeps other rules off the statement until it is gone. */
public abstract class TargetMark extends UnresolvedNode implements NamedRelation {
  TargetMark(LogicalPlan table) {
    super(Collections.singletonList(table), Collections.emptyList());
  }

  @Override
  public final String name() {
    return nodeName();
  }

  /** Otherwise Hudi's own extension, if it is listed too, expands each star to no columns. */
  @Override
  public final boolean skipSchemaResolution() {
    return true;
  }
}
