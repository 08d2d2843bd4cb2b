package io.hudisql.core.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.util.collection.Pair;
import org.junit.jupiter.api.Test;

class DeleteRecordsTest {
  @Test
  void theContentIsHudisByteForByte() throws IOException {
    DeleteRecords ours = new DeleteRecords("day=é");
    for (int count : new int[] {1, 63, 64, 3000}) {
      List<DeleteRecord> records = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        String key = "ключ".repeat(i % 40) + i;
        ours.add(key.getBytes(StandardCharsets.UTF_8));
        records.add(DeleteRecord.create(key, "day=é"));
      }
      byte[] content = ours.take().toByteArray();

      assertThat(content).isEqualTo(byHudi(records));
      assertThat(DeleteRecords.decode(content).orElseThrow()).hasToString(records.toString());
    }
  }

  @Test
  void orderingValuesAreLeftToHudi() throws IOException {
    for (Comparable<?> value : List.<Comparable<?>>of(5, 0L, "a")) {
      List<DeleteRecord> records =
          List.of(DeleteRecord.create("a", ""), DeleteRecord.create("b", "", value));
      assertThat(DeleteRecords.decode(byHudi(records))).isEmpty();
    }
  }

  private static byte[] byHudi(List<DeleteRecord> records) throws IOException {
    return new HoodieDeleteBlock(
            records.stream().map(record -> Pair.of(record, -1L)).toList(), new HashMap<>())
        .getContentBytes(null)
        .toByteArray();
  }
}
