package dev.anabranch.storage.moved;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.jspecify.annotations.Nullable;

/**
 * A row of a manifest, whose paths can be changed.
 *
 * @param live false if the row says that its snapshot removed the file
 */
record ListedFile(GenericRecord row, boolean live) {
  private static final int DELETED = 2;
  private static final String PATH = DataFile.FILE_PATH.name();
  private static final String LENGTH = DataFile.FILE_SIZE.name();
  private static final String REFERENCED = DataFile.REFERENCED_DATA_FILE.name();
  private static final String LOWER = DataFile.LOWER_BOUNDS.name();
  private static final String UPPER = DataFile.UPPER_BOUNDS.name();

  static ListedFile of(GenericRecord entry) {
    return new ListedFile(
        (GenericRecord) entry.get("data_file"), !entry.get("status").equals(DELETED));
  }

  String location() {
    return row.get(PATH).toString();
  }

  SizedFile file() {
    return new SizedFile(location(), (Long) row.get(LENGTH));
  }

  FileFormat format() {
    return FileFormat.fromString(row.get(DataFile.FILE_FORMAT.name()).toString());
  }

  long recordCount() {
    return (Long) row.get(DataFile.RECORD_COUNT.name());
  }

  /** Only such a file has paths inside it. */
  boolean holdsPositions() {
    return Objects.equals(optional(DataFile.CONTENT.name()), FileContent.POSITION_DELETES.id());
  }

  /** The one data file whose positions it holds, if the row tells. */
  @Nullable String target() {
    Object referenced = optional(REFERENCED);
    if (referenced != null) {
      return referenced.toString();
    }
    String lower = pathBound(LOWER);
    return lower != null && lower.equals(pathBound(UPPER)) ? lower : null;
  }

  /** For a file with no paths inside it. Returns whether that is a change. */
  boolean moveTo(String location) {
    boolean changes = !location.equals(location());
    row.put(PATH, location);
    return changes;
  }

  /**
   * For position deletes: names a file with the same positions, and its data files by {@code
   * paths}. Returns whether that is a change.
   */
  boolean replace(SizedFile file, UnaryOperator<String> paths) {
    String before = target();
    String after = before == null ? null : paths.apply(before);
    if (file.equals(file()) && Objects.equals(before, after)) {
      return false;
    }
    row.put(PATH, file.location());
    row.put(LENGTH, file.length());
    if (optional(REFERENCED) != null) {
      row.put(REFERENCED, after);
    }
    setPathBound(LOWER, after);
    setPathBound(UPPER, after);
    Stream.of(DataFile.SPLIT_OFFSETS.name(), DataFile.COLUMN_SIZES.name())
        .filter(row::hasField)
        .forEach(field -> row.put(field, null));
    return true;
  }

  private @Nullable String pathBound(String side) {
    return bounds(side).stream()
        .filter(ListedFile::isOfPath)
        .map(bound -> UTF_8.decode(((ByteBuffer) bound.get("value")).duplicate()).toString())
        .findAny()
        .orElse(null);
  }

  /** Paths of several roots sort differently once they share one, so a range of them is dropped. */
  private void setPathBound(String side, @Nullable String path) {
    if (optional(side) != null) {
      List<GenericRecord> kept = new ArrayList<>(bounds(side));
      kept.removeIf(bound -> path == null || !isOfPath(bound));
      kept.forEach(
          bound -> bound.put("value", ByteBuffer.wrap(requireNonNull(path).getBytes(UTF_8))));
      row.put(side, kept);
    }
  }

  private static boolean isOfPath(GenericRecord bound) {
    return bound.get("key").equals(MetadataColumns.DELETE_FILE_PATH.fieldId());
  }

  private List<GenericRecord> bounds(String side) {
    return optional(side) instanceof List<?> pairs
        ? pairs.stream().map(GenericRecord.class::cast).toList()
        : List.of();
  }

  private @Nullable Object optional(String field) {
    return row.hasField(field) ? row.get(field) : null;
  }
}
