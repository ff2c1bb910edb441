package dev.anabranch.storage.scan.tail;

import dev.anabranch.storage.tail.Segment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/**
 * A segment in the role of a data file, so that deltas and merges treat its rows like any others.
 * No manifest ever lists one.
 */
public record SegmentFile(Segment segment) implements DataFile {
  @Override
  public String location() {
    return segment.location();
  }

  @Deprecated
  @Override
  public CharSequence path() {
    return location();
  }

  @Override
  public long recordCount() {
    return segment.rows().size();
  }

  @Override
  public long fileSizeInBytes() {
    return 0;
  }

  @Override
  public int specId() {
    throw notStored();
  }

  @Override
  public FileFormat format() {
    throw notStored();
  }

  @Override
  public StructLike partition() {
    throw notStored();
  }

  private UnsupportedOperationException notStored() {
    return new UnsupportedOperationException(location() + " is not a stored file");
  }

  @Override
  public @Nullable Long pos() {
    return null;
  }

  @Override
  public Map<Integer, Long> columnSizes() {
    return Map.of();
  }

  @Override
  public Map<Integer, Long> valueCounts() {
    return Map.of();
  }

  @Override
  public Map<Integer, Long> nullValueCounts() {
    return Map.of();
  }

  @Override
  public Map<Integer, Long> nanValueCounts() {
    return Map.of();
  }

  @Override
  public Map<Integer, ByteBuffer> lowerBounds() {
    return Map.of();
  }

  @Override
  public Map<Integer, ByteBuffer> upperBounds() {
    return Map.of();
  }

  @Override
  public @Nullable ByteBuffer keyMetadata() {
    return null;
  }

  @Override
  public List<Long> splitOffsets() {
    return List.of();
  }

  @Override
  public DataFile copy() {
    return this;
  }

  @Override
  public DataFile copyWithoutStats() {
    return this;
  }

  @Override
  public DataFile copyWithStats(Set<Integer> columnIds) {
    return this;
  }
}
