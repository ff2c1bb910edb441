package dev.anabranch.engine.join;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Partitions;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A Grace hash join, for a build side that does not fit in memory. Both sides are partitioned on
 * disk by the hash of their keys, so matching rows land in the same partition, and the partitions
 * are joined one at a time.
 *
 * <pre>
 *  partition   build   probe
 *      0       small   any     in-memory hash join
 *      1       large   any     partition both again, with another hash
 *      2       large   any     mostly one key: block nested-loop join
 * </pre>
 *
 * <p>A partition counts as skewed like the last if it kept over 3/4 of the build rows. It is then
 * built one block at a time, and the whole other side is read for each block. So is a join with no
 * keys.
 */
record SpilledJoin(JoinSpec spec, OperatorContext context) {
  Flow open(StoredRows build, Operator probe) {
    if (spec.keyCount() > 0) {
      return partitioned(build, probe, 0);
    }
    Spool probed =
        new Spool(context, Batches.types(spec.probe()), "the larger side of a join", 0)
            .fill(probe.open());
    return blockNestedLoop(build, probed.rows()).onClose(probed::close);
  }

  private Flow partitioned(StoredRows build, Operator probe, int level) {
    Partitions builds = new Partitions(context, build.types(), spec.keyCount(), level);
    Partitions probes =
        new Partitions(context, Batches.types(spec.probe()), spec.keyCount(), level);
    builds.fill(Flow.of(build.source()));
    probes.fill(probe.open());
    long total = build.rows();
    List<Operator> parts = new ArrayList<>();
    for (int i = 0; i < builds.count(); i++) {
      StoredRows built = builds.get(i);
      StoredRows probed = probes.get(i);
      boolean canRepartition = level + 1 < Partitions.MAX_LEVELS && built.rows() <= total * 3 / 4;
      if (probed.rows() > 0 || spec.hasBuildTail()) {
        parts.add(() -> partition(built, probed, level, canRepartition));
      }
    }
    return Flow.concat(parts).onClose(builds::close).onClose(probes::close);
  }

  private Flow partition(StoredRows build, StoredRows probe, int level, boolean canRepartition) {
    Reservation reservation = context.memory().reservation(HashJoin.PURPOSE);
    if (build.tryReserve(reservation, JoinTable.BYTES_PER_ROW, context.serial())) {
      return JoinTable.join(spec, build.concat(context), reader(probe), context)
          .onClose(reservation::close);
    }
    return canRepartition
        ? partitioned(build, reader(probe), level + 1)
        : blockNestedLoop(build, probe);
  }

  /**
   * Block nested-loop join. A build row sees all its matches in one pass, but a probe row sees only
   * one block's. So the side whose unmatched rows matter is made the build side, and a full join
   * runs as a left join followed by an anti join with the sides swapped.
   */
  private Flow blockNestedLoop(StoredRows build, StoredRows probe) {
    if (spec.kind() == JoinKind.FULL) {
      return Flow.concat(
          List.of(
              () -> blocks(spec.buildingLeft(JoinKind.LEFT, false), build, probe),
              () -> blocks(spec.buildingLeft(JoinKind.ANTI, true), probe, build)));
    }
    boolean swaps =
        spec.kind() == JoinKind.INNER ? probe.bytes() < build.bytes() : !spec.buildsLeft();
    return blocks(
        spec.buildingLeft(spec.kind(), swaps), swaps ? probe : build, swaps ? build : probe);
  }

  private Flow blocks(JoinSpec join, StoredRows build, StoredRows probe) {
    long enough = context.spill().forced() ? build.bytes() : Long.MAX_VALUE;
    return Flow.chain(
        new Supplier<@Nullable Flow>() {
          private StoredRows remaining = build;

          @Override
          public @Nullable Flow get() {
            if (remaining.batches().isEmpty()) {
              return null;
            }
            Reservation reservation = context.memory().reservation(HashJoin.PURPOSE);
            StoredRows block =
                remaining.reserveFirst(
                    reservation, JoinTable.BYTES_PER_ROW, enough, context.serial());
            remaining = remaining.after(block);
            return JoinTable.join(join, block.concat(context), reader(probe), context)
                .onClose(reservation::close);
          }
        });
  }

  private static Operator reader(StoredRows rows) {
    return () -> Flow.of(rows.source());
  }
}
