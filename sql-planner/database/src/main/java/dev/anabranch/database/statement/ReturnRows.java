package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.Syntax;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code INSERT}, {@code UPDATE} or {@code DELETE} with {@code RETURNING}. The result is computed
 * in full before the table is saved, so that an error in it undoes the change.
 */
public record ReturnRows(Syntax.Returning syntax)
    implements Explainable<StatementContext>, Batchable {
  /** Buffers copies of batches, within the memory budget. Thread-safe. */
  private static final class Held implements AutoCloseable {
    final List<Batch> batches = new ArrayList<>();
    private final MemoryBudget.Reservation memory;

    Held(StatementContext context) {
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

  private ChangeRows change() {
    return new ChangeRows(syntax.change());
  }

  @Override
  public Result run(StatementContext context) {
    return change()
        .change(context, List.of(context.evaluation().parameters()), table -> run(context, table));
  }

  private Result run(StatementContext context, VersionedTable table) {
    try (Held changed = new Held(context);
        Held answer = new Held(context)) {
      Modification modification = Modification.bind(syntax.change(), table, context, changed::add);
      // Bind the RETURNING list first, so that a mistake in it fails before any row is written.
      List<ResultColumn> columns = select(context, table, List.of()).columns();
      Result result = modification.run();
      try (BatchStream rows = context.run(select(context, table, changed.batches).plan())) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          answer.add(batch);
        }
      }
      return new Result(
          new ResultStream(columns, BatchStream.of(answer.batches)),
          result.updateCount(),
          result.generatedKeys(),
          result.warnings());
    }
  }

  private BoundQuery select(StatementContext context, VersionedTable table, List<Batch> rows) {
    Relation.Table stored = context.relation(table);
    Relation.Table changed =
        new Relation.Table(
            stored.catalog(),
            stored.schema(),
            stored.name(),
            new BatchSource("changed rows", table.columns(), rows),
            0,
            stored.notNull(),
            Set.of(),
            stored.identities());
    return context.binder().select(syntax.items(), changed, syntax.change().alias());
  }

  /** A batch gives only counts and generated keys. */
  @Override
  public BatchResult runBatch(StatementContext context, List<List<@Nullable Object>> rows) {
    describe(context);
    return change().runBatch(context, rows);
  }

  @Override
  public List<ResultColumn> describe(StatementContext context) {
    VersionedTable table = context.names().locate(syntax.change().table()).loadTable();
    Modification.bind(syntax.change(), table, context, unused -> {});
    return select(context, table, List.of()).columns();
  }

  @Override
  public Plan plan(StatementContext context) {
    describe(context);
    return change().plan(context);
  }
}
