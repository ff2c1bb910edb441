package dev.anabranch.engine.relational;

import dev.anabranch.engine.aggregate.AggregateOperator;
import dev.anabranch.engine.aggregate.AggregationSpec;
import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.join.HashJoin;
import dev.anabranch.engine.join.JoinSpec;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Sink;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a recursive {@code UNION} has returned. They are a hash table while that fits in
 * memory; afterwards they are a list, and each round is joined with all of it.
 */
final class SeenRows implements AutoCloseable {
  /**
   * Each round on disk rereads all rows, so even forced spilling keeps the first few in the table.
   */
  private static final int TABLE_ROWS_WHEN_FORCED = 8;

  private final List<DataType> types;
  private final OperatorContext context;
  private final Reservation reservation;
  private final Transform dropKnown;
  private final Spool list;
  private final Sink listEnd;
  private @Nullable GroupTable table;
  private boolean tableIsFull;

  SeenRows(List<DataType> types, OperatorContext context) {
    this.types = types;
    this.context = context;
    this.reservation = context.memory().reservation(SharedRows.RECURSION);
    this.table = new GroupTable(types);
    this.list = newSpool();
    this.listEnd = list.newSink();
    this.dropKnown =
        Transform.mapping(
            () -> {
              Vector[] fresh = Batches.newVectors(types);
              return batch -> dropKnown(batch, fresh);
            });
  }

  /** Reads a round, and returns those of its rows that were never seen, each once. */
  Spool admit(Operator round) {
    if (table == null) {
      return admitByJoin(round);
    }
    int earlier = table.size();
    Spool candidates = newSpool().fill(round.open().through(dropKnown));
    if (!tableIsFull) {
      return candidates;
    }
    addToList(
        Batches.slices(table.keys(), Batches.range(0, earlier), 0, earlier, context.batchRows()));
    table = null;
    reservation.close();
    try (candidates) {
      return admitByJoin(() -> Flow.of(candidates.rows().source()));
    }
  }

  private synchronized Batch dropKnown(Batch batch, Vector[] fresh) {
    if (table == null || tableIsFull) {
      return batch;
    }
    int before = table.size();
    table.assign(batch.columns(), batch.size(), new int[batch.size()]);
    boolean exempt = context.spill().forced() && table.size() <= TABLE_ROWS_WHEN_FORCED;
    if (!exempt && !context.tryReserveSpillable(reservation, 2 * table.retainedBytes())) {
      reservation.resize(table.retainedBytes());
      tableIsFull = true;
    }
    int[] added = Batches.range(before, table.size() - before);
    return Batches.gather(table.keys(), added, added.length, fresh);
  }

  private Spool admitByJoin(Operator round) {
    List<Column> fresh = newColumns();
    Operator distinct =
        new AggregateOperator(
            round,
            new AggregationSpec(fresh, fresh.size(), List.of(), Batches.EMPTY, false),
            context);
    JoinSpec unseen =
        new JoinSpec(
            JoinKind.ANTI,
            true,
            fresh,
            newColumns(),
            Collections.nCopies(fresh.size(), true),
            0,
            Exprs.TRUE,
            Exprs.TRUE,
            fresh);
    Operator seen = () -> Flow.of(list.rows().source());
    Spool admitted =
        newSpool().fill(new HashJoin(unseen, distinct, seen, Map.of(), context).open());
    addToList(admitted.rows().stream());
    return admitted;
  }

  private void addToList(BatchStream rows) {
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      listEnd.accept(batch, 0);
    }
  }

  private List<Column> newColumns() {
    return types.stream().map(type -> new Column("row", type)).toList();
  }

  private Spool newSpool() {
    return new Spool(context, types, SharedRows.RECURSION, 0);
  }

  @Override
  public void close() {
    table = null;
    reservation.close();
    list.close();
  }
}
