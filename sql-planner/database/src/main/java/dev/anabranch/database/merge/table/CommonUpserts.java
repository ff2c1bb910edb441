package dev.anabranch.database.merge.table;

import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.table.RowHistory.Upserts;
import dev.anabranch.database.range.RangeQueries;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.engine.rowmerge.RowMultiset.Term;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@code ON} values for which {@code MERGE INTO} wrote rows on both sides of a merge. In
 * a table with no primary key, the {@code ON} columns act as one. Here a {@code key} is a list of
 * their positions in the table.
 */
final class CommonUpserts {
  /**
   * A plan with a row for each key value that both sides upserted, and whose rows both changed.
   *
   * @param differ true if the sides now hold different rows for that value
   */
  record Contested(Plan plan, List<Column> key, Column differ) {}

  private static final int MAX_HELD_KEYS = 10_000;

  private final RowDeltas deltas;
  private final RowHistory history;
  private final QueryContext context;
  private final List<RowSource> ours;
  private final List<RowSource> theirs;
  private final Map<List<Integer>, List<List<@Nullable Object>>> firstFound = new HashMap<>();

  CommonUpserts(RowDeltas deltas, RowHistory history, QueryContext context) {
    this.deltas = deltas;
    this.history = history;
    this.context = context;
    this.ours = written(history.ours().upserts());
    this.theirs = written(history.theirs().upserts());
  }

  /**
   * The rows that a side's upserts wrote. Empty if they can no longer be read, in which case any
   * row that the side added is taken for an upsert.
   */
  private List<RowSource> written(Upserts upserts) {
    return upserts
        .writes()
        .get()
        .filter(writes -> writes.fit(deltas.columns()))
        .map(writes -> writes.rows(List.of(TableDelta::added), deltas.columns(), context))
        .orElse(List.of());
  }

  /**
   * False if plain inserts may be mistaken for upserts, because the upserts' own rows can no longer
   * be read.
   */
  boolean areCertain() {
    return (!ours.isEmpty() || history.ours().upserts().alone())
        && (!theirs.isEmpty() || history.theirs().upserts().alone());
  }

  /** Whether both sides upserted some value of this key. Reads only the key's columns. */
  boolean exist(List<Integer> key) {
    return key.isEmpty() ? MergeQueries.hasRows(search(key), context) : !found(key).isEmpty();
  }

  private List<List<@Nullable Object>> found(List<Integer> key) {
    return firstFound.computeIfAbsent(
        key, k -> RangeQueries.first(MAX_HELD_KEYS + 1, search(k), context));
  }

  private Plan search(List<Integer> key) {
    LocatedRows left = LocatedRows.of(ours.isEmpty() ? List.of(deltas.ours().added()) : ours);
    LocatedRows right =
        LocatedRows.of(theirs.isEmpty() ? List.of(deltas.theirs().added()) : theirs);
    return Plan.Project.keep(
        Cells.join(
            Plan.JoinKind.SEMI, left.plan(), left.values(key), right.plan(), right.values(key)),
        left.values(key));
  }

  Contested contested(List<Integer> key) {
    BagChanges changes = BagChanges.of(deltas, ours, theirs, all -> narrowed(all, key));
    List<Expr> conditions =
        List.of(
            changes.oursToTheirs("<>"),
            ours.isEmpty() ? changes.ours(">") : changes.upsertedByUs(),
            theirs.isEmpty() ? changes.theirs(">") : changes.upsertedByThem(),
            changes.ours("<>"),
            changes.theirs("<>"));
    List<Plan.Assignment> flags = new ArrayList<>();
    List<AggregateCall> calls = new ArrayList<>();
    for (Expr condition : conditions) {
      Column flag = new Column("flag", DataType.BOOLEAN);
      flags.add(new Plan.Assignment(flag, condition));
      calls.add(AggregateCall.of(flag.fresh(), "bool_or", flag));
    }
    List<Column> columns = key.stream().map(changes.tally().identity()::get).toList();
    List<Column> any = calls.stream().map(AggregateCall::output).toList();
    Plan byKey = new Plan.Aggregate(Plan.Project.extend(changes.plan(), flags), columns, calls);
    return new Contested(
        new Plan.Filter(byKey, Exprs.and(any.subList(1, any.size()))), columns, any.get(0));
  }

  private Term narrowed(Term all, List<Integer> key) {
    if (key.isEmpty() || found(key).size() > MAX_HELD_KEYS) {
      // No key to filter by, or too many common values to hold: filtering would cost more than it
      // saves.
      return all;
    }
    List<Field> fields =
        key.stream().map(all.values()::get).map(c -> new Field(c.name(), c.type())).toList();
    Plan wanted = TranslatedQuery.scan(BatchSource.ofRows("common keys", fields, found(key)));
    List<Column> values = key.stream().map(all.values()::get).toList();
    return new Term(
        Cells.join(Plan.JoinKind.SEMI, all.rows(), values, wanted, wanted.columns()),
        all.values(),
        all.count(),
        all.weight());
  }
}
