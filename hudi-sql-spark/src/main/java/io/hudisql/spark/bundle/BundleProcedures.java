package io.hudisql.spark.bundle;

import io.hudisql.planner.compat.Scala;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.hudi.command.procedures.HoodieProcedureUtils;
import org.apache.spark.sql.hudi.command.procedures.HoodieProcedures;
import org.apache.spark.sql.hudi.command.procedures.Procedure;
import org.apache.spark.sql.hudi.command.procedures.ProcedureParameter;
import org.apache.spark.sql.types.StructType;

/** The procedures of the bundle, which must be one of Hudi 1.2. */
public final class BundleProcedures {
  /** A constant, so that naming the class does not load it. */
  public static final String UNESCAPING_EXTRACTOR = "io.hudisql.spark.bundle.UnescapingExtractor";

  private BundleProcedures() {}

  public static Set<String> names() {
    return Scala.map(HoodieProcedures.procedures()).keySet();
  }

  /** A field for each: nullable if it is optional. */
  public static StructType parameters(String name) {
    StructType parameters = new StructType();
    for (ProcedureParameter parameter : build(name).parameters()) {
      parameters = parameters.add(parameter.name(), parameter.dataType(), !parameter.required());
    }
    return parameters;
  }

  public static StructType result(String name) {
    return build(name).outputType();
  }

  /** Runs it in the active session, with arguments in Catalyst's form. */
  public static List<Row> call(String name, Map<String, Object> arguments) {
    return Scala.list(
        build(name).call(HoodieProcedureUtils.buildProcedureArgs(Scala.immutable(arguments))));
  }

  private static Procedure build(String name) {
    return HoodieProcedures.newBuilder(name).build();
  }
}
