package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.hash.Buckets;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Drain;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Partitions;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parallel hash aggregation in two phases. Each thread first aggregates its own rows into its own
 * hash table. The groups are then partitioned by hash, and one thread merges and returns each
 * partition, so no table is shared and no lock is needed.
 *
 * <p>A thread that runs out of memory keeps the groups that it has, and spills its remaining input
 * rows, partitioned by the same hash. For {@code count(*)}, if a and c hash to partition 0:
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
public record AggregateOperator(Operator input, AggregationSpec grouping, OperatorContext context)
    implements Operator {
  private static final int GROUPS_PER_PARTITION = 16_384;
  private static final int MAX_PARTITIONS = 1024;

  @Override
  public Flow open() {
    Partitions overflow =
        new Partitions(context, Batches.types(grouping.input()), grouping.keyCount(), 0);
    OperatorContext reading = grouping.ordered() ? context.serial(context.bindings()) : context;
    List<LocalAggregation> locals =
        Drain.into(input.open(), reading, () -> new LocalAggregation(overflow));
    List<Groups> parts = new ArrayList<>();
    boolean spilled = false;
    for (LocalAggregation local : locals) {
      parts.add(local.groups);
      spilled |= local.disk != null;
    }
    if (parts.isEmpty()) {
      parts.add(new Groups(grouping, context));
    }
    if (grouping.seeds().size() > 0) {
      parts.get(0).seed(grouping.seeds());
    }
    parts.forEach(Groups::reserve);
    overflow.finish();

    return Flow.of(merge(parts, spilled ? overflow : null))
        .onClose(
            () -> {
              parts.forEach(Groups::close);
              overflow.close();
            });
  }

  private Source merge(List<Groups> parts, @Nullable Partitions overflow) {
    if (parts.size() == 1 && overflow == null) {
      return Source.of(1, morsel -> parts.get(0).results());
    }
    parts.sort(Comparator.comparingInt(Groups::size).reversed());
    long total = parts.stream().mapToLong(Groups::size).sum();
    Groups largest = parts.get(0);
    if (overflow == null && total - largest.size() <= GROUPS_PER_PARTITION / 2) {
      for (Groups other : parts.subList(1, parts.size())) {
        largest.merge(other, Batches.range(0, other.size()));
      }
      return Source.of(1, morsel -> largest.results());
    }
    int wanted = (int) Math.min(MAX_PARTITIONS / 2, total / GROUPS_PER_PARTITION + 1);
    int count = overflow == null ? Integer.highestOneBit(wanted) * 2 : overflow.count();
    Buckets[] buckets = new Buckets[parts.size()];
    context.parallel(parts.size(), part -> buckets[part] = parts.get(part).partition(count));
    GroupMerge merge = new GroupMerge(parts, grouping, context);
    StoredRows none = new StoredRows(List.of(), List.of());
    return Source.of(
        count,
        partition ->
            merge.results(
                Arrays.stream(buckets).map(each -> each.get(partition)).toList(),
                overflow == null ? none : overflow.get(partition),
                0));
  }

  private final class LocalAggregation implements Sink {
    final Groups groups = new Groups(grouping, context);
    private final Partitions overflow;
    @Nullable Sink disk;

    LocalAggregation(Partitions overflow) {
      this.overflow = overflow;
    }

    @Override
    public void accept(Batch batch, long morsel) {
      if (disk != null) {
        disk.accept(batch, morsel);
        return;
      }
      groups.add(batch);
      if (!grouping.canSpill()) {
        groups.reserve();
      } else if (!context.tryReserveSpillable(groups.reservation(), groups.bytesToGrow())) {
        groups.reserve();
        disk = overflow.newSink();
      }
    }
  }
}
