package io.hudisql.core.parquet;

import io.hudisql.table.definition.ParquetSettings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies a patch to the column chunks of a row group, encoding only the pages that change. */
final class ChunkPatcher {
  private final List<Leaf> leaves;
  private final ParquetSettings settings;
  private final PageCodec codec;
  private final PageAdapter adapter;
  private final ByteSink sourceBytes = new ByteSink();
  private final Entries decoded;
  private final Entries openPage;
  private final Map<Integer, ValueSink> watchers = new HashMap<>();

  ChunkPatcher(List<Leaf> leaves, ParquetSettings settings, PageCodec codec, PageAdapter adapter) {
    this.adapter = adapter;
    this.leaves = leaves;
    this.settings = settings;
    this.codec = codec;
    decoded = new Entries(leaves.get(0), null);
    openPage = new Entries(leaves.get(0), null);
  }

  void watch(int leafIndex, ValueSink sink) {
    watchers.put(leafIndex, sink);
  }

  /** A leaf's patched chunk, which is valid until the next call. */
  EncodedChunk patch(SourceRowGroup rowGroup, int leafIndex, RowGroupPatch patch)
      throws IOException {
    Leaf leaf = leaves.get(leafIndex);
    ChunkBuilder out = new ChunkBuilder(leaf, settings, codec, openPage);
    if (appendReplacement(rowGroup, leaf, patch, out)) {
      return out.finish();
    }
    SourceChunk source = read(rowGroup, leafIndex, patch, sourceBytes);
    LeafEdits edits = patch.editsFor(leaf);
    EncodedChunk unchanged = source.unchanged();
    if (edits.isEmpty()) {
      EncodedChunk whole = unchanged == null ? source.measured(codec, decoded) : unchanged;
      if (whole != null) {
        return whole;
      }
    }
    if (!source.isRowAligned()) {
      encodeAfresh(source, edits, out);
      return out.finish();
    }
    boolean changed = patchPages(source, edits, out, /* openLastPage= */ false);
    return unchanged == null || changed ? out.finish() : unchanged;
  }

  /** Appends a leaf's patched rows to a chunk that more rows will follow. */
  void patchInto(SourceRowGroup rowGroup, int leafIndex, RowGroupPatch patch, ChunkBuilder out)
      throws IOException {
    Leaf leaf = leaves.get(leafIndex);
    if (appendReplacement(rowGroup, leaf, patch, out)) {
      return;
    }
    SourceChunk source = read(rowGroup, leafIndex, patch, new ByteSink());
    // A lone page may have been too short to judge a dictionary by, so it gets a new hearing.
    if (out.isEmpty() && source.isRowAligned() && source.pages.size() > 1) {
      patchPages(source, patch.editsFor(leaf), out, /* openLastPage= */ true);
    } else {
      encodeAfresh(source, patch.editsFor(leaf), out);
    }
  }

  private SourceChunk read(
      SourceRowGroup rowGroup, int leafIndex, RowGroupPatch patch, ByteSink bytes)
      throws IOException {
    SourceChunk source = chunkOf(rowGroup, leafIndex, bytes);
    ValueSink watcher = watchers.get(leafIndex);
    if (watcher != null) {
      Dictionary dictionary = source.decodeDictionary(codec);
      LeafEdits edits = patch.editsFor(source.leaf);
      int firstRow = 0;
      for (Page page : source.pages) {
        if (!edits.leavesOutAll(firstRow, firstRow + page.rowCount)) {
          codec.decode(source.leaf, page, dictionary, decoded);
          edits.showKept(decoded, firstRow, watcher);
        }
        firstRow += page.rowCount;
      }
    }
    return source;
  }

  private SourceChunk chunkOf(SourceRowGroup rowGroup, int leafIndex, ByteSink bytes)
      throws IOException {
    Leaf leaf = leaves.get(leafIndex);
    if (rowGroup.match == null) {
      return rowGroup.read(leafIndex, leaf, bytes, null);
    }
    ColumnMatch.Origin origin = rowGroup.match.originOf(leaf);
    return origin == null
        ? new SourceChunk(leaf, rowGroup.rowCount(), settings.pageRows(), codec)
        : rowGroup.read(origin.index, leaf, bytes, adapter.of(origin, leaf));
  }

  private static boolean appendReplacement(
      SourceRowGroup rowGroup, Leaf leaf, RowGroupPatch patch, ChunkBuilder out)
      throws IOException {
    RowCursor replacement = patch.replacementFor(leaf);
    if (replacement != null) {
      out.append(replacement, patch.rowsLeftOf(rowGroup.rowCount()));
    }
    return replacement != null;
  }

  /** Copies or rewrites each page, and says whether it rewrote any. */
  private boolean patchPages(
      SourceChunk source, LeafEdits edits, ChunkBuilder out, boolean openLastPage)
      throws IOException {
    Dictionary dictionary = source.decodeDictionary(codec);
    out.adopt(
        dictionary,
        source.pages.stream().filter(Page::usesDictionary).mapToLong(Page::entryCount).sum());
    boolean changed = false;
    int firstRow = 0;
    for (int i = 0; i < source.pages.size(); i++) {
      Page page = source.pages.get(i);
      int endRow = firstRow + page.rowCount;
      if (edits.leavesOutAll(firstRow, endRow)) {
        changed = true;
        firstRow = endRow;
        continue;
      }

      boolean staysOpen = openLastPage && i == source.pages.size() - 1;
      boolean rewrite = !out.canCopy(page) || edits.leavesOutAny(firstRow, endRow) || staysOpen;
      if (rewrite || edits.hasEditBefore(endRow)) {
        codec.decode(source.leaf, page, dictionary, decoded);
        rewrite = rewrite || edits.skipToRealChange(decoded, firstRow, endRow);
      }
      if (rewrite) {
        out.beginRewrite(page, staysOpen);
        edits.splice(new RowCursor(decoded), firstRow, endRow, out);
        out.endRewrite();
        changed = true;
      } else {
        out.copy(page);
      }
      firstRow = endRow;
    }
    return changed;
  }

  /** Treats the source as new rows, whatever its pages and dictionary were. */
  private void encodeAfresh(SourceChunk source, LeafEdits edits, ChunkBuilder out)
      throws IOException {
    Dictionary dictionary = source.decodeDictionary(codec);
    Entries rows = new Entries(source.leaf, null);
    int firstRow = 0;
    for (int i = 0; i < source.pages.size(); i++) {
      codec.decode(source.leaf, source.pages.get(i), dictionary, decoded);
      if (source.isRowAligned()) {
        // Spelt out in one piece, a page of ids could be of any size.
        int endRow = firstRow + decoded.levels().rowCount();
        edits.splice(new RowCursor(decoded), firstRow, endRow, out);
        firstRow = endRow;
        continue;
      }
      rows.add(RowCursor.selectAll(decoded));
      // The last row is held back, as the next page may continue it.
      int heldBack = i == source.pages.size() - 1 ? 0 : 1;
      int endRow = firstRow + rows.levels().rowCount() - heldBack;
      RowCursor cursor = new RowCursor(rows);
      edits.splice(cursor, firstRow, endRow, out);
      rows = new Entries(source.leaf, null);
      rows.add(cursor.select(heldBack));
      firstRow = endRow;
    }
  }
}
