package io.hudisql.spark.compat;

import org.apache.spark.sql.execution.command.RunnableCommand;
import scala.Enumeration;

/** The setter that Scala's compiler would write for a command. */
public abstract class CommandNode extends PlanNode implements RunnableCommand {
  /** As Scala 2.12 declares it. */
  @SuppressWarnings("MissingOverride")
  public final void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      scala.collection.Seq<Enumeration.Value> patterns) {}

  /** As Scala 2.13 declares it. */
  @SuppressWarnings("MissingOverride")
  public final void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      scala.collection.immutable.Seq<Enumeration.Value> patterns) {}
}
