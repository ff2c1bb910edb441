package dev.anabranch.engine.aggregate;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.HashClusters;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Partitions;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/** The first phase of an {@link Aggregation}, for one thread. */
final class LocalAggregation implements Sink {
  /** A larger table is out of the processor's own cache. */
  private static final int CACHED_GROUPS = 1 << 16;

  private static final int ROWS_PER_VERDICT = 1 << 15;

  /** A table is not worth filling if at least one row in this many makes a group. */
  private static final int FEW_ROWS_PER_GROUP = 4;

  /** With this many, keeping the rows takes too much memory, and the table is used after all. */
  private static final int MANY_ROWS_PER_GROUP = 8;

  private final AggregationSpec grouping;
  private final Partitions overflow;
  private final OperatorContext context;
  private final Groups groups;
  private boolean mayCluster;
  private int hashedRows;
  private int newGroups;
  private @Nullable HashClusters clusters;
  private @Nullable Sink disk;

  LocalAggregation(AggregationSpec grouping, Partitions overflow, OperatorContext context) {
    this.grouping = grouping;
    this.overflow = overflow;
    this.context = context;
    this.groups = new Groups(grouping, context);
    this.mayCluster = !grouping.ordered();
  }

  Groups groups() {
    return groups;
  }

  @Nullable HashClusters clusters() {
    return clusters;
  }

  boolean hasSpilled() {
    return disk != null;
  }

  @Override
  public void accept(Batch batch, long morsel) {
    if (disk != null) {
      disk.accept(batch, morsel);
    } else if (clusters == null) {
      aggregate(batch);
    } else if (!clusters.add(batch)
        || clusters.rows() > MANY_ROWS_PER_GROUP * (clusters.distinctKeys() + CACHED_GROUPS)) {
      boolean fewKeys = clusters.rows() > FEW_ROWS_PER_GROUP * clusters.distinctKeys();
      disk = fewKeys ? null : overflow.newSink();
      stopClustering();
    }
  }

  private void aggregate(Batch batch) {
    int before = groups.size();
    if (groups.add(batch) && mayCluster) {
      judge(batch.size(), groups.size() - before);
    }
    if (!grouping.canSpill()) {
      groups.reserve();
    } else if (!context.tryReserveSpillable(groups.reservation(), groups.bytesToGrow())) {
      groups.reserve();
      disk = overflow.newSink();
      clusters = null;
    }
  }

  private void judge(int rows, int added) {
    hashedRows += rows;
    newGroups += added;
    if (hashedRows >= ROWS_PER_VERDICT) {
      if (groups.size() >= CACHED_GROUPS && newGroups * FEW_ROWS_PER_GROUP >= hashedRows) {
        clusters =
            new HashClusters(
                Batches.types(grouping.input()),
                Batches.range(0, grouping.keyCount()),
                Groups.PURPOSE,
                context);
      }
      hashedRows = 0;
      newGroups = 0;
    }
  }

  private void stopClustering() {
    HashClusters kept = requireNonNull(clusters);
    clusters = null;
    mayCluster = false;
    kept.drain(rows -> accept(rows, 0));
  }

  /** If any thread has spilled, all rows go to disk, whose partitions are fewer. */
  void finishClusters(boolean spills) {
    if (clusters != null && spills) {
      disk = overflow.newSink();
      stopClustering();
    } else if (clusters != null) {
      clusters.finish();
    }
  }
}
