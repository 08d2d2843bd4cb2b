package io.hudisql.table.definition;

import io.hudisql.table.library.Implementations;
import java.util.Map;
import java.util.Properties;

/** A {@link NewTable}'s {@code hoodie.properties}, as one release of Hudi spells them. */
public interface FirstProperties {
  FirstProperties LINE = Implementations.of(FirstProperties.class);

  void addDefaults(Map<String, String> properties);

  Properties of(NewTable table, String database, String name);
}
