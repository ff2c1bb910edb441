package dev.anabranch.engine.sort;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Drain;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.HashClusters;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.engine.operator.Source;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Brings the rows of each partition together and in order, with ties in the input's order. The
 * partitions come in any order, so a large input is {@linkplain HashClusters clustered}, and each
 * cluster is a morsel that one thread sorts within its cache. Otherwise it is a {@link
 * SortOperator}, which can spill. The output has a further column.
 *
 * @param fields the first {@code keyCount} are the partition's
 */
public record PartitionedSort(
    Operator input,
    List<DataType> types,
    List<SortField> fields,
    int keyCount,
    OperatorContext context)
    implements Operator {
  private static final String PURPOSE = "a sort";

  private static final int FEWEST_CLUSTERED_ROWS = 1 << 16;

  @Override
  public Flow open() {
    List<DataType> numbered = Stream.concat(types.stream(), Stream.of(DataType.INT)).toList();
    List<SortField> untied =
        Stream.concat(fields.stream(), Stream.of(new SortField(types.size(), false, false)))
            .toList();
    int extraBytes = RadixSorter.bytesPerRow(numbered, untied);
    Spool spool = new Spool(context, numbered, PURPOSE, extraBytes);
    List<Lane> lanes = Drain.into(input.open(), context, () -> new Lane(numbered, spool.newSink()));
    List<HashClusters> clusters = lanes.stream().map(lane -> lane.clusters).toList();
    Reservation sorting = context.memory().reservation(PURPOSE);
    long rows = clusters.stream().mapToLong(HashClusters::rows).sum();
    if (rows >= FEWEST_CLUSTERED_ROWS && lanes.stream().noneMatch(lane -> lane.spools)) {
      context.parallel(clusters.size(), lane -> clusters.get(lane).finish());
      List<StoredRows> parts =
          IntStream.range(0, HashClusters.COUNT)
              .mapToObj(cluster -> HashClusters.of(clusters, cluster))
              .toList();
      long needed =
          parts.stream()
              .map(part -> part.bytesToLoad(extraBytes))
              .sorted(Comparator.reverseOrder())
              .limit(context.threads())
              .mapToLong(bytes -> bytes)
              .sum();
      if (parts.stream().allMatch(StoredRows::fitsArrays)
          && context.tryReserveSpillable(sorting, needed)) {
        return Flow.of(
            Source.of(parts.size(), cluster -> sorted(parts.get(cluster), untied, rows)),
            () -> {
              sorting.close();
              clusters.forEach(HashClusters::close);
              spool.close();
            });
      }
    }
    lanes.forEach(Lane::startSpooling);
    return new SortOperator(input, numbered, untied, keyCount, context).sort(spool);
  }

  private BatchStream sorted(StoredRows cluster, List<SortField> untied, long total) {
    OperatorContext sorter =
        cluster.rows() * 2 * context.threads() > total ? context : context.serial();
    Batch all = cluster.concat(sorter);
    int[] order = RadixSorter.sort(all, untied, sorter);
    return Batches.slices(all.columns(), order, 0, order.length, context.batchRows());
  }

  private final class Lane implements Sink {
    final HashClusters clusters;
    boolean spools;
    private final Sink spool;
    private final Vector morsels = new Vector(DataType.INT);

    Lane(List<DataType> numbered, Sink spool) {
      int[] keys = fields.stream().limit(keyCount).mapToInt(SortField::position).toArray();
      this.clusters = new HashClusters(numbered, keys, PURPOSE, context);
      this.spool = spool;
    }

    @Override
    public void accept(Batch batch, long morsel) {
      morsels.reset(batch.size());
      Arrays.fill(morsels.longs(), 0, batch.size(), morsel);
      Vector[] columns = Arrays.copyOf(batch.columns(), types.size() + 1);
      columns[types.size()] = morsels;
      if (spools) {
        spool.accept(new Batch(columns, batch.size()), 0);
      } else if (!clusters.add(new Batch(columns, batch.size()))) {
        startSpooling();
      }
    }

    void startSpooling() {
      spools = true;
      clusters.drain(rows -> spool.accept(rows, 0));
    }
  }
}
