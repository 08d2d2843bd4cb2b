package io.hudisql.core.snapshot;

import io.hudisql.table.storage.MetaFiles;
import java.util.Collections;
import java.util.Set;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.HoodieStorage;

/** A table's files at one moment, opened in Hudi's client. */
final class Look {
  final MetaFiles meta;
  final HoodieTableMetaClient table;
  final Set<String> echoes;

  Look(HoodieStorage storage, String location, MetaFiles meta) {
    this.meta = meta;
    HoodieTableMetaClient whole =
        ReplayedStorage.open(storage, location, "", meta, Collections.emptySet());
    echoes = Echoes.in(whole, meta);
    table = echoes.isEmpty() ? whole : ReplayedStorage.open(storage, location, "", meta, echoes);
  }
}
