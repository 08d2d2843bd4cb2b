package io.hudisql.core.write;

import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HoodieLogBlockType;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.storage.HoodieStorage;

/** A block whose content is already encoded. */
final class EncodedBlock extends HoodieLogBlock {
  private final HoodieLogBlockType type;
  private final ByteArrayOutputStream content;

  EncodedBlock(
      HoodieLogBlockType type,
      Map<HeaderMetadataType, String> header,
      ByteArrayOutputStream content) {
    super(header, new HashMap<>(), Option.empty(), Option.empty(), null, false);
    this.type = type;
    this.content = content;
  }

  @Override
  public ByteArrayOutputStream getContentBytes(HoodieStorage storage) {
    return content;
  }

  @Override
  public HoodieLogBlockType getBlockType() {
    return type;
  }
}
