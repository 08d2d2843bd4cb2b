package io.hudisql.spark.bundle;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.apache.hudi.sync.common.model.PartitionValueExtractor;

/** For Hudi's Hive sync, whose own extractors leave a path's escapes in the values. */
public final class UnescapingExtractor implements PartitionValueExtractor {
  private static final long serialVersionUID = 1L;

  @Override
  public List<String> extractPartitionValuesInPath(String path) {
    return Arrays.stream(path.split("/", -1))
        .map(folder -> folder.substring(folder.indexOf('=') + 1))
        .map(PartitionPathEncodeUtils::unescapePathName)
        .collect(Collectors.toList());
  }
}
