package io.hudisql.spark.compat;

import org.apache.spark.sql.execution.command.RunnableCommand;
import scala.Enumeration;
import scala.collection.immutable.Seq;

/** The setter that Scala's compiler would write for a command. */
public abstract class CommandNode extends PlanNode implements RunnableCommand {
  @Override
  public final void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}
}
