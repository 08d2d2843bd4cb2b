package io.hudisql.core.log;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.util.Option;
import org.jspecify.annotations.Nullable;

/** A delete block that tries {@link DeleteRecords} before Hudi's decoder. */
final class StoredDeletes extends HoodieDeleteBlock {
  private DeleteRecord @Nullable [] records;

  StoredDeletes(HoodieLogBlock block, LogStorage storage) {
    super(
        Option.empty(),
        storage::openLog,
        true,
        block.getBlockContentLocation(),
        block.getLogBlockHeader(),
        block.getLogBlockFooter());
  }

  @Override
  public DeleteRecord[] getRecordsToDelete() {
    if (records == null) {
      inflate();
      try {
        records =
            DeleteRecords.decode(getContent().get())
                .map(found -> found.toArray(new DeleteRecord[0]))
                .orElseGet(super::getRecordsToDelete);
      } catch (IOException malformed) {
        throw new UncheckedIOException(malformed);
      } finally {
        deflate();
      }
    }
    return records;
  }
}
