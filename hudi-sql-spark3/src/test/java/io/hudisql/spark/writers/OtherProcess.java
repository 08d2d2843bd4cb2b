package io.hudisql.spark.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.hudisql.table.protocol.CommitLog;
import io.hudisql.table.protocol.Entry;
import io.hudisql.table.protocol.TableStore;
import io.hudisql.table.protocol.Writer;
import io.hudisql.table.storage.BegunUploads;
import java.io.IOException;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A writer that shares nothing with this process's own, and gives no sign of life. */
final class OtherProcess {
  final CommitLog log;

  OtherProcess(Object location, Configuration conf) throws IOException {
    Path table = new Path(location.toString());
    log =
        new CommitLog(
            new TableStore(table.getFileSystem(conf), table, new BegunUploads()),
            new Writer(new Random()),
            15_000);
  }

  void hold() throws IOException {
    assertThat(log.hold(undisturbed -> new Entry(), Long.MAX_VALUE)).isTrue();
  }
}
