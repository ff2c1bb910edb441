package dev.anabranch.storage.write;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.StructLike;

/** A new data file with the fields that it would inherit if read back from its manifest. */
record CommittedFile(DataFile file, ManifestFile manifest, Long pos) implements DataFile {
  @Override
  public String manifestLocation() {
    return manifest.path();
  }

  @Override
  public Long dataSequenceNumber() {
    return manifest.sequenceNumber();
  }

  @Override
  public Long fileSequenceNumber() {
    return manifest.sequenceNumber();
  }

  @Override
  public DataFile copy() {
    return this;
  }

  @Override
  public DataFile copyWithoutStats() {
    return new CommittedFile(file.copyWithoutStats(), manifest, pos);
  }

  @Override
  public DataFile copyWithStats(Set<Integer> columnIds) {
    return new CommittedFile(file.copyWithStats(columnIds), manifest, pos);
  }

  @Override
  @Deprecated
  public CharSequence path() {
    return file.location();
  }

  @Override
  public int specId() {
    return file.specId();
  }

  @Override
  public FileFormat format() {
    return file.format();
  }

  @Override
  public StructLike partition() {
    return file.partition();
  }

  @Override
  public long recordCount() {
    return file.recordCount();
  }

  @Override
  public long fileSizeInBytes() {
    return file.fileSizeInBytes();
  }

  @Override
  public Map<Integer, Long> columnSizes() {
    return file.columnSizes();
  }

  @Override
  public Map<Integer, Long> valueCounts() {
    return file.valueCounts();
  }

  @Override
  public Map<Integer, Long> nullValueCounts() {
    return file.nullValueCounts();
  }

  @Override
  public Map<Integer, Long> nanValueCounts() {
    return file.nanValueCounts();
  }

  @Override
  public Map<Integer, ByteBuffer> lowerBounds() {
    return file.lowerBounds();
  }

  @Override
  public Map<Integer, ByteBuffer> upperBounds() {
    return file.upperBounds();
  }

  @Override
  public ByteBuffer keyMetadata() {
    return file.keyMetadata();
  }

  @Override
  public List<Long> splitOffsets() {
    return file.splitOffsets();
  }

  @Override
  public Integer sortOrderId() {
    return file.sortOrderId();
  }
}
