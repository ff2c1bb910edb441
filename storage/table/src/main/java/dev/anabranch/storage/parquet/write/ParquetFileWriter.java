package dev.anabranch.storage.parquet.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.anabranch.storage.parquet.FooterChecksum;
import dev.anabranch.storage.parquet.PageIndexes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Metrics;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Lays encoded row groups out in a file, and ends it with page indexes and the footer. */
public final class ParquetFileWriter {
  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  /** Other readers ignore string statistics unless they can parse this as a version. */
  private static final String CREATED_BY = "anabranch version 1.0.0 (build format-1)";

  private final WriteSchema schema;
  private final OutputStream out;
  private final List<List<EncodedChunk>> chunks = new ArrayList<>();
  private final List<RowGroup> groups = new ArrayList<>();
  private long length;
  private long rows;

  /** The caller closes {@code out}. */
  public ParquetFileWriter(WriteSchema schema, OutputStream out) throws IOException {
    this.schema = schema;
    this.out = out;
    out.write(MAGIC);
    length = MAGIC.length;
  }

  public void append(EncodedRowGroup group) throws IOException {
    List<ColumnChunk> columns = new ArrayList<>();
    long uncompressed = 0;
    for (EncodedChunk chunk : group.chunks) {
      columns.add(new ColumnChunk(0).setMeta_data(chunk.metadata(length)));
      uncompressed += chunk.uncompressedLength();
    }
    groups.add(
        new RowGroup(columns, uncompressed, group.rows)
            .setFile_offset(length)
            .setTotal_compressed_size(group.length));
    chunks.add(group.chunks);
    rows += group.rows;
    write(group.bytes, group.length);
  }

  public void finish() throws IOException {
    ByteSink tail = new ByteSink();
    writePageIndexes(tail);
    FileMetaData footer =
        new FileMetaData(1, schema.elements(), rows, groups)
            .setCreated_by(CREATED_BY)
            .setColumn_orders(
                Collections.nCopies(
                    schema.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    if (tail.size() > 0) {
      footer.addToKey_value_metadata(
          new KeyValue(PageIndexes.CHECKSUM_KEY)
              .setValue(PageIndexes.checksum(tail.array(), tail.size())));
    }
    tail.extend(FooterChecksum.SIZE);
    int footerStart = tail.size();
    Util.writeFileMetaData(footer, tail);
    int footerEnd = tail.extend(Integer.BYTES);
    FooterChecksum.write(tail.array(), footerStart, footerEnd - footerStart);
    ByteSink.INTS.set(tail.array(), footerEnd, footerEnd - footerStart);
    tail.write(MAGIC);
    write(tail.array(), tail.size());
  }

  /** Bytes written so far. */
  public long length() {
    return length;
  }

  public Metrics metrics() {
    return FileMetrics.of(rows, schema.leaves(), chunks);
  }

  public List<Long> rowGroupOffsets() {
    return groups.stream().map(RowGroup::getFile_offset).toList();
  }

  /** Skipped if every chunk has only one page, since the footer then says the same. */
  private void writePageIndexes(ByteSink tail) throws IOException {
    if (chunks.stream().flatMap(List::stream).allMatch(chunk -> chunk.pages().size() == 1)) {
      return;
    }
    for (int group = 0; group < groups.size(); group++) {
      for (int leaf = 0; leaf < schema.leaves().size(); leaf++) {
        EncodedChunk chunk = chunks.get(group).get(leaf);
        ColumnChunk column = groups.get(group).getColumns().get(leaf);
        Optional<ColumnIndex> index = chunk.columnIndex();
        if (index.isPresent()) {
          int start = tail.size();
          Util.writeColumnIndex(index.get(), tail);
          column.setColumn_index_offset(length + start).setColumn_index_length(tail.size() - start);
        }
        int start = tail.size();
        Util.writeOffsetIndex(chunk.offsetIndex(groups.get(group).getFile_offset()), tail);
        column.setOffset_index_offset(length + start).setOffset_index_length(tail.size() - start);
      }
    }
  }

  private void write(byte[] bytes, int count) throws IOException {
    out.write(bytes, 0, count);
    length += count;
  }
}
