package dev.anabranch.storage.write;

import dev.anabranch.storage.parquet.write.DistinctValues;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Splits batches by partition. For one thread. */
final class Partitioner {
  /** A value for each field of a spec. */
  record Partition(List<@Nullable Object> values) implements StructLike {
    @Override
    public int size() {
      return values.size();
    }

    @Override
    public <T> @Nullable T get(int position, Class<T> type) {
      return type.cast(values.get(position));
    }

    @Override
    public <T> void set(int position, T value) {
      throw new UnsupportedOperationException();
    }
  }

  /** Takes the first {@code count} of {@code rows}, which ascend. */
  interface Receiver {
    void accept(Partition partition, int[] rows, int count);
  }

  private final int width;
  private final Map<Integer, PartitionColumn> columns = new HashMap<>();
  private final DistinctValues distinct = new DistinctValues();

  Partitioner(Schema schema, PartitionSpec spec) {
    width = spec.fields().size();
    for (int position = 0; position < width; position++) {
      PartitionField field = spec.fields().get(position);
      if (!field.transform().isVoid()) {
        columns.put(position, new PartitionColumn(schema, field));
      }
    }
  }

  /** Calls the receiver once for each partition in the batch. */
  void split(Batch batch, Receiver receiver) {
    int count = batch.size();
    if (columns.isEmpty() || count == 1) {
      receiver.accept(partitionOf(batch, 0), Vectors.allRows(count), count);
      return;
    }
    int[] partitionOfGroup = new int[group(batch)];
    Map<Partition, Integer> numbers = new HashMap<>();
    List<Partition> partitions = new ArrayList<>();
    for (int group = 0; group < partitionOfGroup.length; group++) {
      Partition partition = partitionOf(batch, distinct.firstRows()[group]);
      if (numbers.putIfAbsent(partition, partitions.size()) == null) {
        partitions.add(partition);
      }
      partitionOfGroup[group] = numbers.getOrDefault(partition, 0);
    }
    int[] first = new int[partitions.size()];
    int[] next = new int[count];
    Arrays.fill(first, -1);
    for (int row = count - 1; row >= 0; row--) {
      int partition = partitionOfGroup[distinct.ids()[row]];
      next[row] = first[partition];
      first[partition] = row;
    }
    int[] rows = new int[count];
    for (int partition = 0; partition < first.length; partition++) {
      int taken = 0;
      for (int row = first[partition]; row >= 0; row = next[row]) {
        rows[taken++] = row;
      }
      receiver.accept(partitions.get(partition), rows, taken);
    }
  }

  /** Groups the rows by the codes of all partition fields, and returns the number of groups. */
  private int group(Batch batch) {
    int count = batch.size();
    long[] combined = new long[count];
    int groups = 0;
    for (PartitionColumn column : columns.values()) {
      Vector source = column.source(batch);
      distinct.ofLongs(column.codes(source, count, distinct), count, count);
      for (int row = 0; row < count; row++) {
        combined[row] = combined[row] << 32 | (source.isNull(row) ? 0 : distinct.ids()[row] + 1L);
      }
      groups = distinct.ofLongs(combined, count, count);
      for (int row = 0; row < count; row++) {
        combined[row] = distinct.ids()[row];
      }
    }
    return groups;
  }

  private Partition partitionOf(Batch batch, int row) {
    @Nullable Object[] values = new Object[width];
    columns.forEach(
        (position, column) -> values[position] = column.value(column.source(batch), row));
    return new Partition(Arrays.asList(values));
  }
}
