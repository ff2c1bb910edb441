package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.modify.ReturningList;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code INSERT}, {@code UPDATE} or {@code DELETE} with {@code RETURNING}. The result is computed
 * in full before the table is saved, so that an error in it undoes the change.
 */
public final class ReturnRows implements Explainable<PlanContext>, Batchable {
  private final Syntax.Returning syntax;
  private final ChangeRows change;

  /** For batches, whose plans pass no rows on. */
  private final ChangeRows silentChange;

  private final PlanCache<Optional<ReturningList>> lists = new PlanCache<>();

  public ReturnRows(Syntax.Returning syntax) {
    this.syntax = syntax;
    this.change = new ChangeRows(syntax.change());
    this.silentChange = new ChangeRows(syntax.change());
  }

  /** Buffers copies of batches, within the memory budget. Thread-safe. */
  private static final class Held implements AutoCloseable {
    final List<Batch> batches = new ArrayList<>();
    private final MemoryBudget.Reservation memory;

    Held(PlanContext context) {
      memory = context.memory().reservation("the rows of RETURNING");
    }

    synchronized void add(Batch batch) {
      if (batch.size() > 0) {
        Batch copy = batch.copy();
        memory.resize(memory.bytes() + copy.retainedBytes());
        batches.add(copy);
      }
    }

    @Override
    public void close() {
      memory.close();
    }
  }

  @Override
  public Result run(PlanContext context) {
    try (Held changed = new Held(context)) {
      return change.change(
          context,
          List.of(context.evaluation().parameters()),
          changed::add,
          run -> run(context, run, changed));
    }
  }

  private Result run(PlanContext context, ChangeRows.Run run, Held changed) {
    // Bind the RETURNING list first, so that a mistake in it fails before any row is written.
    PlanCache.Bound<Optional<ReturningList>> bound = bindList(context, run.table);
    Result result = run.once();
    try (Held answer = new Held(context)) {
      List<ResultColumn> columns;
      if (bound.plan().isPresent()) {
        ReturningList list = bound.plan().get();
        columns = list.columnsIn(context.evaluation().catalog());
        for (Batch batch : changed.batches) {
          context.evaluation().cancellation().check();
          answer.add(list.evaluate(batch, bound.context().evaluation()));
        }
      } else {
        BoundQuery query = select(context.binder(), context.relation(run.table), changed.batches);
        columns = query.columns();
        try (BatchStream rows = context.run(query.plan())) {
          for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            answer.add(batch);
          }
        }
      }
      return result.withRows(new ResultStream(columns, BatchStream.of(answer.batches)));
    }
  }

  private PlanCache.Bound<Optional<ReturningList>> bindList(
      PlanContext context, VersionedTable table) {
    try {
      return lists.get(
          context,
          table,
          planning ->
              ReturningList.of(select(planning.binder(), context.relation(table), List.of())));
    } catch (AnabranchException e) {
      // A mistake earlier in the statement is the one to report.
      Modification.bind(syntax.change(), table, context, unused -> {});
      throw e;
    }
  }

  private BoundQuery select(Binder binder, Relation.Table stored, List<Batch> rows) {
    List<Field> fields = stored.source().fields();
    List<Field> columns = fields.subList(0, fields.size() - stored.hiddenColumns());
    Relation.Table changed =
        new Relation.Table(
            stored.catalog(),
            stored.schema(),
            stored.name(),
            new BatchSource("changed rows", columns, rows),
            0,
            stored.notNull(),
            Set.of(),
            stored.identities());
    return binder.select(syntax.items(), changed, syntax.change().alias());
  }

  @Override
  public boolean canBatch(PlanContext context) {
    return silentChange.canBatch(context);
  }

  /** A batch gives only counts and generated keys. */
  @Override
  public BatchResult runBatch(PlanContext context, List<List<@Nullable Object>> rows) {
    describe(context);
    return silentChange.runBatch(context, rows);
  }

  @Override
  public List<ResultColumn> describe(PlanContext context) {
    VersionedTable table = context.names().locate(syntax.change().table()).loadTable();
    Modification.bind(syntax.change(), table, context, unused -> {});
    return select(context.binder(), context.relation(table), List.of()).columns();
  }

  @Override
  public Plan plan(PlanContext context) {
    describe(context);
    return silentChange.plan(context);
  }
}
