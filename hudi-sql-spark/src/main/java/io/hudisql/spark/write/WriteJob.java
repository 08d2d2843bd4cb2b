package io.hudisql.spark.write;

import io.hudisql.core.snapshot.Snapshot;
import io.hudisql.core.write.TaskFiles;
import io.hudisql.core.write.WriteContext;
import io.hudisql.core.write.WriteTokens;
import io.hudisql.planner.route.Delivery;
import io.hudisql.planner.route.Routes;
import io.hudisql.planner.route.SortedChanges;
import io.hudisql.planner.session.SharedConf;
import io.hudisql.planner.stage.ChangeFormat;
import io.hudisql.spark.read.SliceReader;
import io.hudisql.table.write.Destination;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.Set;
import java.util.SortedMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** The Spark job that writes a commit's files. */
final class WriteJob implements Serializable {
  private static final long serialVersionUID = 1L;

  private final WriteContext context;
  private final ChangeFormat format;

  private final SliceReader storedRows;
  private final Broadcast<SharedConf> conf;

  WriteJob(SparkSession session, Snapshot snapshot, WriteContext context, ChangeFormat format) {
    this.context = context;
    this.format = format;
    storedRows =
        new SliceReader(
            snapshot,
            format.schema(),
            GroupWriter.storedColumns(format.schema()),
            Collections.emptyList());
    conf = SharedConf.broadcast(session, snapshot.handle().conf());
  }

  Written run(SparkSession session, Routes routes, JavaRDD<byte[]> staged) {
    return Written.sum(new Delivery<Written>(session, format, routes, this::write).run(staged));
  }

  private Iterator<Written> write(
      SortedChanges changes, SortedMap<Integer, Destination> destinations) throws IOException {
    try (TaskFiles files = taskFiles(context, conf.value().get())) {
      Set<HoodieFileGroupId> blocked =
          new GroupWriter(files, format, changes, storedRows, conf.value().get())
              .write(destinations);
      return Collections.singleton(new Written(files.finish(), blocked)).iterator();
    }
  }

  static TaskFiles taskFiles(WriteContext context, Configuration conf) {
    TaskContext task = TaskContext.get();
    boolean mayHaveTwin =
        task.attemptNumber() + task.stageAttemptNumber() > 0
            || conf.getBoolean("spark.speculation", false);
    return new TaskFiles(context, conf, WriteTokens.next(task.partitionId(), mayHaveTwin));
  }
}
