package dev.anabranch.engine.join;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Partitions;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.engine.scan.JoinFilter;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads the build side into a table and streams the probe side past it; with no keys, that is a
 * nested loop. A build side too large for memory is split by hash, as is the probe side, and the
 * partitions are joined one by one.
 *
 * @param filters by the position of their key
 */
public record HashJoin(
    JoinSpec spec,
    Operator build,
    Operator probe,
    Map<Integer, JoinFilter> filters,
    OperatorContext context)
    implements Operator {
  private static final String PURPOSE = "the smaller side of a join";

  /** Rows that stay together through this many splits share a key, and no split parts them. */
  private static final int MAX_SPLITS = 3;

  private static final long MAX_PARTITION_BYTES = 2_000_000_000L;

  @Override
  public Flow open() {
    Spool spool =
        new Spool(context, Batches.types(spec.build()), PURPOSE, JoinTable.BYTES_PER_ROW)
            .fill(build.open());
    if (!spool.fitsOneBatch()) {
      return fromDisk(spool.rows(), probe, 0).onClose(spool::close);
    }
    Batch rows = spool.concat();
    List<Integer> keys = List.copyOf(filters.keySet());
    if (rows.size() > 0) {
      keys.forEach(key -> requireNonNull(filters.get(key)).publish(rows.column(key), rows.size()));
    }
    return inMemory(rows, probe)
        .onClose(
            () -> {
              filters.values().forEach(JoinFilter::clear);
              spool.close();
            });
  }

  private Flow inMemory(Batch rows, Operator probing) {
    if (rows.size() == 0 && !spec.keepsUnmatchedProbe()) {
      return Flow.EMPTY;
    }
    JoinTable table = new JoinTable(spec, rows, context);
    Operator probed =
        probing.through(
            () ->
                spec.kind().returnsRight()
                    ? new PairProbe(table, context)
                    : new ExistenceProbe(table, context));
    return spec.hasBuildTail()
        ? Flow.concat(List.of(probed, () -> Flow.of(new BuildTail(table, context.batchRows()))))
        : probed.open();
  }

  private Flow fromDisk(StoredRows rows, Operator probing, int splits) {
    Reservation reservation = context.memory().reservation(PURPOSE);
    long bytes = 2 * rows.bytes() + JoinTable.BYTES_PER_ROW * rows.rows();
    boolean fits =
        splits > 0
            && rows.bytes() <= MAX_PARTITION_BYTES
            && (context.spill().forced() || context.tryHold(reservation, bytes));
    if (fits || spec.keyCount() == 0 || splits == MAX_SPLITS) {
      reservation.resize(bytes);
      return inMemory(rows.concat(context), probing).onClose(reservation::close);
    }
    Partitions builds = new Partitions(context, rows.types(), spec.keyCount(), splits);
    Partitions probes =
        new Partitions(context, Batches.types(spec.probe()), spec.keyCount(), splits);
    builds.fill(Flow.of(rows.source()));
    probes.fill(probing.open());
    List<Operator> parts = new ArrayList<>();
    for (int i = 0; i < builds.count(); i++) {
      StoredRows built = builds.get(i);
      StoredRows probed = probes.get(i);
      parts.add(() -> fromDisk(built, () -> Flow.of(probed.source()), splits + 1));
    }
    return Flow.concat(parts).onClose(builds::close).onClose(probes::close);
  }
}
