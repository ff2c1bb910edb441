package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.hash.Buckets;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.HashClusters;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Partitions;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.operator.StoredRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/**
 * Parallel hash aggregation in two phases. Each thread first aggregates its own rows into its own
 * hash table. The groups are then partitioned by hash, and one thread merges and returns each
 * partition, so no table is shared and no lock is needed.
 *
 * <p>A thread whose large table keeps gaining groups keeps those that it has, and only partitions
 * its remaining input rows, by the same hash. They stay in {@link HashClusters} while memory lasts,
 * and then go to disk. For {@code count(*)}, if a and c hash to partition 0:
 *
 * <pre>
 *                partition 0       partition 1
 *  thread 1      a=2  c=1          b=4
 *  thread 2      a=1               d=1
 *  spilled       rows a, c, c      row b
 *  result        a=4  c=3          b=5  d=1
 * </pre>
 *
 * <p>{@link GroupMerge} does the second phase, and splits a partition that still does not fit.
 */
final class Aggregation {
  private static final int GROUPS_PER_PARTITION = 16_384;
  private static final int MAX_PARTITIONS = 1024;

  /** Merging this much of the calls' state is about as much work as merging a group. */
  private static final int BYTES_PER_GROUP = 256;

  private final AggregationSpec grouping;
  private final OperatorContext context;
  private final Partitions overflow;
  private final List<LocalAggregation> locals = new ArrayList<>();

  Aggregation(AggregationSpec grouping, OperatorContext context) {
    this.grouping = grouping;
    this.context = context;
    this.overflow =
        new Partitions(context, Batches.types(grouping.input()), grouping.keyCount(), 0);
  }

  Sink newSink() {
    LocalAggregation local = new LocalAggregation(grouping, overflow, context);
    locals.add(local);
    return local;
  }

  /** Call it once, when the sinks have had all rows. */
  Flow results() {
    if (locals.isEmpty()) {
      newSink();
    }
    boolean spilled = locals.stream().anyMatch(LocalAggregation::hasSpilled);
    List<HashClusters> clusters = new ArrayList<>();
    if (locals.stream().anyMatch(local -> local.clusters() != null)) {
      context.parallel(locals.size(), local -> locals.get(local).finishClusters(spilled));
      locals.stream()
          .map(LocalAggregation::clusters)
          .filter(Objects::nonNull)
          .forEach(clusters::add);
    }
    List<Groups> parts = new ArrayList<>();
    locals.forEach(local -> parts.add(local.groups()));
    if (grouping.seeds().size() > 0) {
      parts.get(0).seed(grouping.seeds());
    }
    parts.forEach(Groups::reserve);
    overflow.finish();
    Source source =
        spilled
            ? partitioned(parts, overflow.count(), overflow::get, false)
            : clusters.isEmpty()
                ? merged(parts)
                : partitioned(
                    parts, HashClusters.COUNT, cluster -> HashClusters.of(clusters, cluster), true);
    return Flow.of(
        source,
        () -> {
          parts.forEach(Groups::close);
          clusters.forEach(HashClusters::close);
          overflow.close();
        });
  }

  private Source merged(List<Groups> parts) {
    if (parts.size() == 1) {
      return Source.of(1, morsel -> parts.get(0).results());
    }
    parts.sort(Comparator.comparingInt(Groups::size).reversed());
    Groups largest = parts.get(0);
    long total = parts.stream().mapToLong(this::weightOf).sum();
    if (total - weightOf(largest) <= GROUPS_PER_PARTITION / 2) {
      for (Groups other : parts.subList(1, parts.size())) {
        largest.merge(other, Batches.range(0, other.size()));
      }
      return Source.of(1, morsel -> largest.results());
    }
    int wanted =
        (int)
            Math.min(
                MAX_PARTITIONS / 2, Math.max(context.threads(), total / GROUPS_PER_PARTITION + 1));
    StoredRows none = new StoredRows(List.of(), List.of());
    return partitioned(parts, Integer.highestOneBit(wanted) * 2, partition -> none, true);
  }

  private long weightOf(Groups part) {
    return grouping.keyCount() == 0
        ? 0
        : Math.max(part.size(), part.stateBytes() / BYTES_PER_GROUP);
  }

  private Source partitioned(
      List<Groups> parts, int count, IntFunction<StoredRows> rows, boolean inMemory) {
    Buckets[] buckets = new Buckets[parts.size()];
    context.parallel(parts.size(), part -> buckets[part] = parts.get(part).partition(count));
    GroupMerge merge = new GroupMerge(parts, grouping, inMemory, context);
    return Source.of(
        count,
        partition ->
            merge.results(
                Arrays.stream(buckets).map(each -> each.get(partition)).toList(),
                rows.apply(partition),
                0));
  }
}
