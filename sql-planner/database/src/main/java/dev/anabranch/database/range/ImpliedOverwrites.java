package dev.anabranch.database.range;

import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.transaction.DeletePredicate;
import dev.anabranch.database.transaction.Transaction.Deletion;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a transaction's implied overwrites: ranges that it deleted and then wrote rows into. The
 * predicate of any other {@code DELETE} is not stored in the commit, since it may contain the very
 * values that were to be erased.
 */
public final class ImpliedOverwrites {
  private static final int MAX_RANGES = 100;

  private final VersionedTable table;
  private final Plan written;
  private final Map<Integer, Column> values;
  private final MergeContext context;

  private ImpliedOverwrites(VersionedTable table, RowSource written, MergeContext context) {
    this.table = table;
    this.written = TableRows.scan(table, written);
    this.values = TableRange.byId(table.schema().columns(), this.written.columns());
    this.context = context;
  }

  /** The overwrites to record with {@code state}, which the transaction is about to commit. */
  public static List<TableChange> in(
      CatalogState state, List<Deletion> deletions, MergeContext context) {
    Map<String, List<Deletion>> byTable = new LinkedHashMap<>();
    deletions.forEach(
        one -> byTable.computeIfAbsent(one.table().id(), id -> new ArrayList<>()).add(one));
    List<TableChange> overwrites = new ArrayList<>();
    for (List<Deletion> ofTable : byTable.values()) {
      TableEntry start = ofTable.get(0).table();
      state
          .sameTable(start)
          .filter(end -> !end.equals(start))
          .ifPresent(end -> overwrites.addAll(between(start, end, ofTable, context)));
    }
    return overwrites;
  }

  /**
   * The implied overwrites of one table. An added row that is in a deleted range at commit time
   * must have been written after the {@code DELETE}.
   */
  private static List<TableChange> between(
      TableEntry start, TableEntry end, List<Deletion> deletions, MergeContext context) {
    Tables tables = context.tables();
    VersionedTable table = tables.load(end);
    RowSource written =
        TableDelta.between(
                TableRows.source(tables.load(start), context),
                TableRows.source(table, context),
                context.memory())
            .added();
    if (written.estimatedRows() == 0) {
      return List.of();
    }
    Map<TableRange, List<Deletion>> byRange = new LinkedHashMap<>();
    deletions.forEach(
        one ->
            byRange.computeIfAbsent(TableRange.of(one.range()), r -> new ArrayList<>()).add(one));
    return new ImpliedOverwrites(table, written, context)
        .refilled(byRange).stream().map(range -> range.toOverwriteOf(table).asImplied()).toList();
  }

  private List<TableRange> refilled(Map<TableRange, List<Deletion>> byRange) {
    List<TableRange> ranges = List.copyOf(byRange.keySet());
    List<List<Deletion>> deletions = List.copyOf(byRange.values());
    List<Expr> tests = ranges.stream().map(range -> range.over(values, context)).toList();
    if (ranges.size() <= MAX_RANGES) {
      return filledAmong(tests, deletions).mapToObj(ranges::get).toList();
    }
    Expr covering = coveringRange(tests);
    if (!meets(List.of(covering)).get(0)) {
      return List.of();
    }
    for (int start = 0; start < tests.size(); start += MAX_RANGES) {
      int end = Math.min(tests.size(), start + MAX_RANGES);
      if (filledAmong(tests.subList(start, end), deletions.subList(start, end))
          .findAny()
          .isPresent()) {
        return List.of(new RangeSql(table, written.columns(), context).of(covering));
      }
    }
    return List.of();
  }

  /**
   * The indexes of the ranges that hold a written row. A stored range may be wider than its {@code
   * DELETE}, so the exact predicate must match too.
   */
  private IntStream filledAmong(List<Expr> tests, List<List<Deletion>> deletions) {
    List<Boolean> met = meets(tests);
    return IntStream.range(0, tests.size())
        .filter(i -> met.get(i) && deletions.get(i).stream().anyMatch(this::mayMatchWritten));
  }

  private boolean mayMatchWritten(Deletion deletion) {
    DeletePredicate selection = deletion.selection();
    return selection == null || DeletePredicates.mayMatch(selection, written, values, context);
  }

  private List<Boolean> meets(List<Expr> tests) {
    try {
      return RangeQueries.anyMatch(written, tests, context);
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      return Collections.nCopies(tests.size(), true);
    }
  }

  /**
   * One range that covers all of these. It restricts each column that every test restricts with
   * {@code =} or {@code IN}.
   */
  private Expr coveringRange(List<Expr> tests) {
    List<Expr> bounds = new ArrayList<>();
    for (Column column : written.columns()) {
      List<List<Object>> pinned = tests.stream().map(test -> valuesOf(column, test)).toList();
      if (pinned.stream().noneMatch(List::isEmpty)) {
        Plan rows =
            TranslatedQuery.scan(
                BatchSource.ofRows(
                    "deleted",
                    List.of(new Field(column.name(), column.type())),
                    pinned.stream().flatMap(List::stream).map(List::of).toList()));
        bounds.add(RangeQueries.among(column, rows, rows.columns().get(0), context));
      }
    }
    return Exprs.and(bounds);
  }

  /**
   * The values to which the test restricts the column with {@code =} or {@code IN}; empty if it
   * does not.
   */
  private List<Object> valuesOf(Column column, Expr test) {
    for (Expr part : Exprs.conjuncts(test)) {
      if (part instanceof Expr.In in && in.value() == column) {
        return in.constants();
      }
      if (part instanceof Expr.Call call
          && call.function().equals("=")
          && call.arguments().contains(column)) {
        Expr other = call.arguments().get(1 - call.arguments().indexOf(column));
        if (Exprs.columns(other).isEmpty()) {
          return Stream.ofNullable(Constants.evaluate(other, context.evaluation())).toList();
        }
      }
    }
    return List.of();
  }
}
