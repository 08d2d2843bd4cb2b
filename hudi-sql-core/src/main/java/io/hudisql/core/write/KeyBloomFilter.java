package io.hudisql.core.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import org.apache.hudi.common.util.hash.Hash;
import org.apache.hudi.common.util.hash.MurmurHash;

/**
 * Builds a bloom filter that Hudi reads as a dynamic one of one row. Hudi's own must know its size
 * before its keys, and is spelled a bit at a time.
 */
final class KeyBloomFilter {
  /** How much space a filter spends on being right. A false positive costs Hudi a key lookup. */
  enum Precision {
    /** Passes one absent key in 200. */
    FINE(11, 8, 1000),
    /** Passes one in 6. */
    COARSE(4, 2, 500);

    final int bitsPerKey;
    final int hashes;
    final int fewestKeys;

    Precision(int bitsPerKey, int hashes, int fewestKeys) {
      this.bitsPerKey = bitsPerKey;
      this.hashes = hashes;
      this.fewestKeys = fewestKeys;
    }
  }

  private static final MurmurHash MURMUR = (MurmurHash) MurmurHash.getInstance();
  private static final int FORMAT = -1;
  private static final int ROW_HEADER_BYTES = 13;
  private static final int ROWS_AT = ROW_HEADER_BYTES + 2 * Integer.BYTES;
  private static final int HEADER_BYTES = ROWS_AT + Integer.BYTES + ROW_HEADER_BYTES;
  private static final int MOST_BITS = 96 << 20;
  private static final int MOST_WAITING_HASHES = 1 << 22;

  /** A filter takes this many times the keys that it was made for. */
  private static final double TOLERATED_LOAD = 1.5;

  private final Precision precision;
  private final long expectedKeys;
  private int hashes;
  private int[] waiting = new int[1 << 8];
  private int waitingCount;
  private long keys;
  private int bits;

  /** Room for the header, and then the bits. Empty until their number is settled. */
  private byte[] bytes = {};

  /**
   * @param expectedKeys matters only if the keys turn out to be very many
   */
  KeyBloomFilter(Precision precision, long expectedKeys) {
    this.precision = precision;
    this.expectedKeys = expectedKeys;
    hashes = precision.hashes;
  }

  /** A stored dynamic filter, if it has one row, and that has room for so many keys in all. */
  static Optional<KeyBloomFilter> reopen(String stored, Precision precision, long allKeys) {
    ByteBuffer in = ByteBuffer.wrap(Base64.getDecoder().decode(stored));
    if (in.limit() <= HEADER_BYTES || in.getInt(ROWS_AT) != 1) {
      return Optional.empty();
    }
    KeyBloomFilter filter = new KeyBloomFilter(precision, allKeys);
    int row = HEADER_BYTES - ROW_HEADER_BYTES;
    filter.hashes = in.getInt(row + Integer.BYTES);
    filter.bits = in.getInt(HEADER_BYTES - Integer.BYTES);
    filter.bytes = in.array();
    filter.keys = in.getInt(ROWS_AT - Integer.BYTES);
    // With more hashes than we would take, each key fills it faster.
    long needed =
        filter.bitsFor(allKeys * Math.max(filter.hashes, precision.hashes) / precision.hashes);
    return in.getInt(row) == FORMAT
            && in.get(row + 2 * Integer.BYTES) == Hash.MURMUR_HASH
            && needed <= TOLERATED_LOAD * filter.bits
        ? Optional.of(filter)
        : Optional.empty();
  }

  void add(byte[] key, int start, int length) {
    keys++;
    for (int i = 0, hash = 0; i < hashes; i++) {
      hash = MURMUR.hash(key, start, length, hash);
      if (waitingCount == waiting.length) {
        makeRoom();
      }
      waiting[waitingCount++] = hash;
    }
  }

  private void makeRoom() {
    if (bits == 0 && waitingCount < MOST_WAITING_HASHES) {
      waiting = Arrays.copyOf(waiting, 4 * waitingCount);
    } else {
      setBits(expectedKeys >= keys ? expectedKeys : 4 * keys);
    }
  }

  private void setBits(long allKeys) {
    if (bits == 0) {
      bits = bitsFor(allKeys);
      bytes = new byte[HEADER_BYTES + (bits + Byte.SIZE - 1) / Byte.SIZE];
    }
    for (int i = 0; i < waitingCount; i++) {
      int bit = Math.abs(waiting[i] % bits);
      bytes[HEADER_BYTES + (bit >>> 3)] |= (byte) (1 << (bit & 7));
    }
    waitingCount = 0;
  }

  private int bitsFor(long allKeys) {
    return (int)
        Math.min(MOST_BITS, Math.max(precision.fewestKeys, allKeys) * precision.bitsPerKey);
  }

  /** As a footer holds it. */
  String spell() {
    setBits(keys);
    ByteBuffer header = ByteBuffer.wrap(bytes);
    putRowHeader(header);
    header
        .putInt(bits / precision.bitsPerKey)
        .putInt((int) Math.min(Integer.MAX_VALUE, keys))
        .putInt(1);
    putRowHeader(header);
    return Base64.getEncoder().encodeToString(bytes);
  }

  private void putRowHeader(ByteBuffer header) {
    header.putInt(FORMAT).putInt(hashes).put((byte) Hash.MURMUR_HASH).putInt(bits);
  }
}
