package dev.anabranch.storage.moved;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.parquet.write.WriteOptions;
import dev.anabranch.storage.scan.delete.DeletedRows;
import dev.anabranch.storage.write.PositionDeleteWriter;
import dev.anabranch.storage.write.WriteResources;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.roaringbitmap.RoaringBitmap;

/** Changes the paths inside the position deletes and deletion vectors of one table. */
record DeleteRewrite(VersionedTable table, WriteResources resources) {
  private static final String REFERENCED = "referenced-data-file";

  /** What follows the JSON of a Puffin footer: its length, the flags and the magic number. */
  private static final int PUFFIN_END = 12;

  /** Whether {@code paths} may change the file, as far as its manifest tells. */
  static boolean mayChange(ListedFile file, UnaryOperator<String> paths) {
    // A Puffin file holds the vectors of several rows of manifests.
    String target = file.format() == FileFormat.PUFFIN ? null : file.target();
    return target == null || !paths.apply(target).equals(target);
  }

  /** The file's new bytes; empty if no path changes. */
  Optional<byte[]> apply(ListedFile file, UnaryOperator<String> paths) {
    return file.format() == FileFormat.PUFFIN ? ofVectors(file, paths) : ofPositions(file, paths);
  }

  private Optional<byte[]> ofPositions(ListedFile file, UnaryOperator<String> paths) {
    DeleteFile stored =
        FileMetadata.deleteFileBuilder(table.spec())
            .ofPositionDeletes()
            .withPath(file.location())
            .withFormat(file.format())
            .withFileSizeInBytes(file.file().length())
            .withRecordCount(file.recordCount())
            .build();
    Map<String, RoaringBitmap> before;
    try (DeletedRows deleted = resources.read(table).deletedRows(List.of(), resources.memory())) {
      before = deleted.positionsIn(stored);
    }
    Map<String, RoaringBitmap> after = new HashMap<>();
    before.forEach(
        (path, rows) -> after.merge(paths.apply(path), rows, (a, b) -> RoaringBitmap.or(a, b)));
    return after.keySet().equals(before.keySet())
        ? Optional.empty()
        : Optional.of(
            PositionDeleteWriter.encode(after, WriteOptions.ofDeletes(table.properties())));
  }

  /** The paths are in the footer, so each vector keeps its offset. */
  private Optional<byte[]> ofVectors(ListedFile file, UnaryOperator<String> paths) {
    byte[] bytes;
    try (InputStream in = table.io().newInputFile(file.location()).newStream()) {
      bytes = in.readAllBytes();
    } catch (IOException e) {
      throw StoreErrors.of("read", file.location(), e);
    }
    int end = bytes.length - PUFFIN_END;
    int length = end < 0 ? -1 : ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
    if (length < 0 || length > end) {
      throw StoreErrors.damaged(file.location(), "it has no Puffin footer");
    }
    JsonNode before =
        Json.read(Arrays.copyOfRange(bytes, end - length, end), JsonNode.class, file.location());
    JsonNode after = before.deepCopy();
    for (JsonNode blob : after.path("blobs")) {
      if (blob.get("properties") instanceof ObjectNode properties && properties.has(REFERENCED)) {
        properties.put(REFERENCED, paths.apply(properties.get(REFERENCED).asText()));
      }
    }
    if (after.equals(before)) {
      return Optional.empty();
    }
    byte[] footer = Json.write(after);
    return Optional.of(
        ByteBuffer.allocate(bytes.length - length + footer.length)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(bytes, 0, end - length)
            .put(footer)
            .putInt(footer.length)
            .put(bytes, end + Integer.BYTES, PUFFIN_END - Integer.BYTES)
            .array());
  }
}
