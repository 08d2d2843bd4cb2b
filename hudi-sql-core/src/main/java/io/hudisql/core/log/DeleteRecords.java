package io.hudisql.core.log;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.hudi.common.model.DeleteRecord;

/**
 * The content of a delete block whose records all have Hudi's default ordering value, with which
 * they always win. Hudi's own codec builds several Avro objects for each, by reflection.
 */
public final class DeleteRecords {
  private static final int VERSION = 3;
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  // Branches of the unions in HoodieDeleteRecord.
  private static final int TEXT = 1;
  private static final int WRAPPED_INT = 2;

  private final byte[] partition;
  private final ByteArrayOutputStream records = new ByteArrayOutputStream();
  private final BinaryEncoder out = EncoderFactory.get().binaryEncoder(records, null);
  private int count;

  public DeleteRecords(String partition) {
    this.partition = partition.getBytes(StandardCharsets.UTF_8);
  }

  public void add(byte[] key) throws IOException {
    out.writeIndex(TEXT);
    out.writeBytes(key);
    out.writeIndex(TEXT);
    out.writeBytes(partition);
    out.writeIndex(WRAPPED_INT);
    out.writeInt(0);
    count++;
  }

  public int count() {
    return count;
  }

  /** The content for the records so far, which are then forgotten. */
  public ByteArrayOutputStream take() throws IOException {
    out.writeArrayEnd();
    out.flush();
    ByteArrayOutputStream start = new ByteArrayOutputStream();
    EncoderFactory.get().directBinaryEncoder(start, null).setItemCount(count);
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    DataOutputStream header = new DataOutputStream(content);
    header.writeInt(VERSION);
    header.writeInt(start.size() + records.size());
    start.writeTo(content);
    records.writeTo(content);
    records.reset();
    count = 0;
    return content;
  }

  /** Nothing if the content is of another kind. */
  static Optional<List<DeleteRecord>> decode(byte[] content) throws IOException {
    ByteBuffer header = ByteBuffer.wrap(content);
    if (header.getInt() != VERSION || header.getInt() != header.remaining()) {
      return Optional.empty();
    }
    BinaryDecoder in =
        DecoderFactory.get().binaryDecoder(content, HEADER_BYTES, header.remaining(), null);
    List<DeleteRecord> found = new ArrayList<>();
    for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
      String key = in.readIndex() == TEXT ? in.readString() : null;
      String path = in.readIndex() == TEXT ? in.readString() : null;
      if (in.readIndex() != WRAPPED_INT || in.readInt() != 0) {
        return Optional.empty();
      }
      found.add(DeleteRecord.create(key, path));
    }
    return Optional.of(found);
  }
}
