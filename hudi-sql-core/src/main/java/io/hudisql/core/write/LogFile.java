package io.hudisql.core.write;

import io.hudisql.table.snapshot.Slice;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/**
 * One new file in Hudi's log format, created with its first block. It frames the blocks itself,
 * because no way of opening Hudi's writer links against both 1.2.0 and 1.2.1.
 */
public final class LogFile implements Closeable {
  private final HoodieStorage storage;
  private final NewFile file;
  private final DataOutputStream out;

  public LogFile(HoodieStorage storage, StoragePath path) {
    this(storage, new NewFile(storage, path, () -> {}, null));
  }

  LogFile(HoodieStorage storage, NewFile file) {
    this.storage = storage;
    this.file = file;
    out = new DataOutputStream(file);
  }

  /** Marks and opens the file that follows the slice's logs. */
  static LogFile next(TaskFiles files, Slice slice, String suffix) throws IOException {
    String instant = files.context().logInstant(slice);
    int version =
        1
            + slice.logs().stream()
                .map(log -> new HoodieLogFile(log.name()))
                .filter(log -> log.getDeltaCommitTime().equals(instant))
                .mapToInt(HoodieLogFile::getLogVersion)
                .max()
                .orElse(0);
    String name =
        FSUtils.makeLogFileName(slice.fileId(), suffix, instant, version, files.logToken());
    IOType type = files.context().table().version() >= 8 ? IOType.CREATE : IOType.APPEND;
    return new LogFile(files.storage(), files.announce(slice.partition(), name, type));
  }

  public StoragePath path() {
    return file.path();
  }

  /** The bytes of the blocks so far. */
  public long size() {
    return file.getPos();
  }

  public void append(HoodieLogBlock block) throws IOException {
    frame(block, storage, out);
  }

  /** A log of these blocks, in memory. */
  public static byte[] bytesOf(HoodieStorage storage, List<HoodieLogBlock> blocks)
      throws IOException {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    for (HoodieLogBlock block : blocks) {
      frame(block, storage, new DataOutputStream(log));
    }
    return log.toByteArray();
  }

  @SuppressWarnings("EnumOrdinal") // It is what the format stores.
  private static void frame(HoodieLogBlock block, HoodieStorage storage, DataOutputStream out)
      throws IOException {
    byte[] header = HoodieLogBlock.getHeaderMetadataBytes(block.getLogBlockHeader());
    ByteArrayOutputStream content = block.getContentBytes(storage);
    byte[] footer = HoodieLogBlock.getFooterMetadataBytes(block.getLogBlockFooter());
    long afterLength =
        2L * Integer.BYTES
            + header.length
            + Long.BYTES
            + content.size()
            + footer.length
            + Long.BYTES;
    out.write(HoodieLogFormat.MAGIC);
    out.writeLong(afterLength);
    out.writeInt(HoodieLogFormat.CURRENT_VERSION);
    out.writeInt(block.getBlockType().ordinal());
    out.write(header);
    out.writeLong(content.size());
    content.writeTo(out);
    out.write(footer);
    // The way back to the block's start, for readers that begin at the end.
    out.writeLong(HoodieLogFormat.MAGIC.length + afterLength);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
