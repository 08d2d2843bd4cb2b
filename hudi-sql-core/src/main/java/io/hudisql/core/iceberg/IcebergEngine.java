package io.hudisql.core.iceberg;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.table.TableDefinition;
import io.hudisql.table.snapshot.Slice;
import java.util.List;

/** What keeping Iceberg metadata needs of the engine that knows a table's types and reads rows. */
public interface IcebergEngine {
  /** Fails, naming the cause, for a table that Iceberg cannot show. */
  IcebergLayout layoutOf(TableDefinition table);

  /** Looks at the slices' files, and writes the sidecars that they need. */
  List<ShownGroup> show(Snapshot snapshot, IcebergLayout layout, List<Slice> slices);
}
