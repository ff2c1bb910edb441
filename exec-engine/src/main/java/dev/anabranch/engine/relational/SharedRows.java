package dev.anabranch.engine.relational;

import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that one operator computes for others below it to read: a shared query, or a recursion. */
public final class SharedRows {
  private final List<DataType> types;
  private StoredRows rows;

  public SharedRows(List<DataType> types) {
    this.types = types;
    this.rows = new StoredRows(types, List.of());
  }

  /** Reads the columns at these positions. */
  public Operator reader(int[] fields) {
    Operator all = () -> Flow.of(rows.source());
    return all.through(RowTransforms.pick(fields));
  }

  /** Runs {@code definition} to its end, then {@code body}. */
  public Operator share(Operator definition, Operator body, OperatorContext context) {
    return () -> {
      Spool spool = new Spool(context, types, "a shared subquery", 0).fill(definition.open());
      rows = spool.rows();
      return body.open().onClose(() -> release(spool));
    };
  }

  /** Each round runs when the one before has been read, so a LIMIT can end an endless recursion. */
  public Operator recursion(
      Operator seed, Operator step, boolean distinct, OperatorContext context) {
    return () -> {
      Rounds rounds = new Rounds(seed, step, distinct, context);
      return Flow.chain(rounds::next).onClose(rounds::close);
    };
  }

  private void release(Spool spool) {
    rows = new StoredRows(types, List.of());
    spool.close();
  }

  private final class Rounds {
    private static final String PURPOSE = "a recursive query";

    private final Operator seed;
    private final Operator step;
    private final OperatorContext context;
    private final Reservation reservation;
    private final @Nullable Transform dropSeen;
    private @Nullable Spool latest;

    Rounds(Operator seed, Operator step, boolean distinct, OperatorContext context) {
      this.seed = seed;
      this.step = step;
      this.context = context;
      this.reservation = context.memory().reservation(PURPOSE);
      this.dropSeen = distinct ? dropSeen(new GroupTable(types)) : null;
    }

    private Transform dropSeen(GroupTable seen) {
      return Transform.mapping(
          () -> {
            Vector[] fresh = Batches.newVectors(types);
            return batch -> {
              synchronized (seen) {
                int before = seen.size();
                seen.assign(batch.columns(), batch.size(), new int[batch.size()]);
                reservation.resize(seen.retainedBytes());
                int[] added = Batches.range(before, seen.size() - before);
                return Batches.gather(seen.keys(), added, added.length, fresh);
              }
            };
          });
    }

    @Nullable Flow next() {
      Flow input = (latest == null ? seed : step).open();
      Spool round =
          new Spool(context, types, PURPOSE, 0)
              .fill(dropSeen == null ? input : input.through(dropSeen));
      if (latest != null) {
        latest.close();
      }
      latest = round;
      rows = round.rows();
      return rows.batches().isEmpty() ? null : Flow.of(rows.source());
    }

    void close() {
      reservation.close();
      if (latest != null) {
        release(latest);
      }
    }
  }
}
