package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.hash.Buckets;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Partitions;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The second phase of an aggregation: merges each thread's groups of one partition, and adds its
 * spilled rows. If they do not fit in memory, it repartitions them with another hash, recursively.
 */
record GroupMerge(
    List<Groups> parts, AggregationSpec grouping, boolean inMemory, OperatorContext context) {
  private static final int MOST_EXPECTED_ROWS = 1 << 16;

  /** {@code selected} lists, for each thread's table, the groups that are in this partition. */
  BatchStream results(List<int[]> selected, StoredRows rows, int level) {
    Groups merged = merge(selected, rows, level + 1 < Partitions.MAX_LEVELS);
    return merged == null ? split(selected, rows, level + 1) : merged.results();
  }

  private @Nullable Groups merge(List<int[]> selected, StoredRows rows, boolean canSplit) {
    Groups merged = Groups.forFinalPhase(grouping, context);
    int expected = inMemory ? (int) Math.min(rows.rows(), MOST_EXPECTED_ROWS) : 0;
    merged.expect(expected + selected.stream().mapToInt(groups -> groups.length).sum());
    for (int part = 0; part < parts.size(); part++) {
      merged.merge(parts.get(part), selected.get(part));
    }
    BatchStream batches = rows.stream();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      context.check();
      merged.add(batch);
      if (!context.tryReserveWorking(merged.reservation(), merged.bytesToGrow())) {
        if (canSplit && merged.size() > 1) {
          merged.close();
          return null;
        }
        merged.reserve();
      }
    }
    merged.reserve();
    return merged;
  }

  private BatchStream split(List<int[]> selected, StoredRows rows, int level) {
    Partitions smaller = new Partitions(context, rows.types(), grouping.keyCount(), level);
    Sink sink = smaller.newSink();
    BatchStream batches = rows.stream();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      context.check();
      sink.accept(batch, 0);
    }
    smaller.finish();
    Buckets[] buckets = new Buckets[parts.size()];
    Arrays.setAll(
        buckets, part -> parts.get(part).partition(selected.get(part), smaller.count(), level));
    return new BatchStream() {
      private int next;
      private BatchStream current = () -> null;

      @Override
      public @Nullable Batch next() {
        Batch batch = current.next();
        for (; batch == null && next < smaller.count(); next++) {
          current.close();
          current = () -> null;
          current = results(narrowed(selected, buckets, next), smaller.get(next), level);
          batch = current.next();
        }
        return batch;
      }

      @Override
      public void close() {
        try (smaller) {
          current.close();
        }
      }
    };
  }

  private static List<int[]> narrowed(List<int[]> selected, Buckets[] buckets, int partition) {
    int[][] groups = new int[buckets.length][];
    Arrays.setAll(
        groups,
        part ->
            Arrays.stream(buckets[part].get(partition)).map(i -> selected.get(part)[i]).toArray());
    return List.of(groups);
  }
}
