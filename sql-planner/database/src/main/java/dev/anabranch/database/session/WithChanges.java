package dev.anabranch.database.session;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A {@code WITH} that holds a change of rows, or stands before one. Its items run in order, and
 * their rows are kept in memory. As in PostgreSQL, every query in it sees the tables as they were
 * before it.
 */
record WithChanges(Syntax.With syntax, Statements runners) implements Statement<StatementRun> {
  @Override
  public Result run(StatementRun run) {
    Map<String, RowSource> held = begin(run);
    Set<String> changed = new HashSet<>();
    try (MemoryBudget.Reservation memory = run.memory().reservation("the rows of WITH")) {
      for (Syntax.With.Item item : syntax.items()) {
        ResultStream rows = runPart(item.statement(), run, changed).rows();
        if (rows != null) {
          hold(item, rows.columns(), batchesOf(rows, memory), held);
        }
      }
      Result result = runPart(syntax.body(), run, changed);
      ResultStream rows = result.rows();
      return rows == null
          ? result
          : result.withRows(
              new ResultStream(rows.columns(), BatchStream.of(batchesOf(rows, memory))));
    }
  }

  private Map<String, RowSource> begin(StatementRun run) {
    if (syntax.items().stream().map(item -> Names.fold(item.name())).distinct().count()
        < syntax.items().size()) {
      throw SqlState.DUPLICATE_ALIAS.error("WITH declares one name twice.");
    }
    Map<String, RowSource> held = new HashMap<>();
    run.hold(held);
    return held;
  }

  private Result runPart(Syntax part, StatementRun run, Set<String> changed) {
    Dml change =
        part instanceof Syntax.Returning returning
            ? returning.change()
            : part instanceof Dml plain ? plain : null;
    if (change != null) {
      ResolvedName place = run.writable(change.table());
      run.naming().freeze(place.revision());
      if (!changed.add(place.key()) && change.removesRows()) {
        throw SqlState.NOT_SUPPORTED.error(
            "Updating or deleting rows of %s, which the same statement has already changed, is not supported. Use two statements, or MERGE INTO.",
            place);
      }
    }
    return part.accept(runners).run(run);
  }

  private static List<Batch> batchesOf(ResultStream rows, MemoryBudget.Reservation memory) {
    List<Batch> batches = new ArrayList<>();
    try (BatchStream stream = rows.batches()) {
      for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
        Batch copy = batch.copy();
        memory.resize(memory.bytes() + copy.retainedBytes());
        batches.add(copy);
      }
    }
    return batches;
  }

  private static void hold(
      Syntax.With.Item item,
      List<ResultColumn> columns,
      List<Batch> rows,
      Map<String, RowSource> held) {
    if (item.columns().size() > columns.size()) {
      throw SqlState.INVALID_COLUMN_REFERENCE.error(
          "'%s' has %d columns, and %d names for them.",
          item.name(), columns.size(), item.columns().size());
    }
    List<Field> fields =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    new Field(
                        i < item.columns().size() ? item.columns().get(i) : columns.get(i).label(),
                        columns.get(i).type()))
            .toList();
    held.put(Names.fold(item.name()), new BatchSource(item.name(), fields, rows));
  }

  @Override
  public List<ResultColumn> describe(StatementRun run) {
    Map<String, RowSource> held = begin(run);
    for (Syntax.With.Item item : syntax.items()) {
      List<ResultColumn> columns = item.statement().accept(runners).describe(run);
      if (!columns.isEmpty()) {
        hold(item, columns, List.of(), held);
      }
    }
    return syntax.body().accept(runners).describe(run);
  }
}
