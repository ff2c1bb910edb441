package dev.anabranch.planner.merge.table;

import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.engine.rowmerge.Tally;
import dev.anabranch.planner.context.StatementContext;
import dev.anabranch.planner.merge.table.RowHistory.Side;
import dev.anabranch.planner.merge.table.RowHistory.Upserts;
import dev.anabranch.planner.range.RangeQueries;
import dev.anabranch.planner.range.TableRange;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a table with no key in which both sides' additions cannot simply add up: a range
 * that one side overwrote and the other wrote to, and the rows with a key that {@code MERGE INTO}
 * wrote on both. The sides must hold the same rows in each part, and those then count once.
 */
final class Overlaps {
  /**
   * The changes, told apart.
   *
   * @param agreed holds for rows in a part that both sides left the same
   * @param disputed holds for rows that differ in another part
   * @param reason why there is a conflict, if there is one
   */
  record Ruling(BagChanges changes, Expr agreed, Expr disputed, @Nullable String reason) {
    BagChanges rest() {
      return agreed.equals(Exprs.FALSE)
          ? changes
          : changes.where(Exprs.test("is distinct from", agreed, Exprs.TRUE));
    }
  }

  /** A range that one side overwrote, and the other wrote to. */
  private record Contested(TableRange range, boolean ours) {}

  private final TableVersions versions;
  private final RowDeltas deltas;
  private final RowHistory history;
  private final StatementContext context;
  private final List<Contested> ranges = new ArrayList<>();
  private final Set<List<Integer>> keys = new LinkedHashSet<>();

  /** Reads a side's changed rows only if the other overwrote something. */
  Overlaps(TableVersions versions, RowDeltas deltas, RowHistory history, StatementContext context) {
    this.versions = versions;
    this.deltas = deltas;
    this.history = history;
    this.context = context;
    contested(history.ours(), deltas.theirs()).forEach(r -> ranges.add(new Contested(r, true)));
    contested(history.theirs(), deltas.ours()).forEach(r -> ranges.add(new Contested(r, false)));
    if (!history.ours().upserts().keys().isEmpty()
        && !history.theirs().upserts().keys().isEmpty()) {
      keys.addAll(history.ours().upserts().keys());
      keys.addAll(history.theirs().upserts().keys());
    }
  }

  boolean isEmpty() {
    return ranges.isEmpty() && keys.isEmpty();
  }

  boolean hasRanges() {
    return !ranges.isEmpty();
  }

  private List<TableRange> contested(Side overwriter, TableDelta written) {
    List<TableRange> live = new ArrayList<>(changedIn(overwriter.overwritten(), written));
    RowHistory.Earlier earlier = overwriter.earlier();
    List<TableRange> old = earlier == null ? List.of() : changedIn(earlier.overwritten(), written);
    if (earlier != null && !old.isEmpty()) {
      VersionedTable merged = earlier.merged().get();
      List<NestedField> columns =
          new TableVersions(merged, merged, merged).widest(deltas.columns());
      live.addAll(
          changedIn(
              old,
              TableSnapshot.of(versions.base())
                  .deltaTo(TableSnapshot.of(merged), columns, context)));
    }
    return live;
  }

  /** Those of the ranges in which the delta does more than move rows. */
  private List<TableRange> changedIn(List<TableRange> candidates, TableDelta delta) {
    if (candidates.isEmpty() || delta.changes().isEmpty()) {
      return List.of();
    }
    Tally net = Tally.net(delta.removed(), delta.added());
    Map<Integer, Column> values = comparable(net.identity());
    try {
      List<Boolean> met =
          RangeQueries.anyMeets(
              net.plan(), candidates.stream().map(r -> r.over(values, context)).toList(), context);
      return IntStream.range(0, met.size()).filter(met::get).mapToObj(candidates::get).toList();
    } catch (AnabranchException e) {
      TableRange.requireMisfit(e);
      return Queries.hasRows(net.plan(), context) ? List.of(TableRange.WHOLE_TABLE) : List.of();
    }
  }

  /** A side's rows say nothing of a column that it lacks. */
  private Map<Integer, Column> comparable(List<Column> values) {
    Map<Integer, Column> byId = TableRange.byId(deltas.columns(), values);
    byId.keySet().retainAll(versions.ours().shape().fieldIds());
    byId.keySet().retainAll(versions.theirs().shape().fieldIds());
    return byId;
  }

  Ruling rule() {
    try {
      return new Judge().ruleOn(ranges);
    } catch (AnabranchException e) {
      TableRange.requireMisfit(e);
      return new Judge()
          .ruleOn(
              ranges.stream().map(r -> new Contested(TableRange.WHOLE_TABLE, r.ours())).toList());
    }
  }

  private final class Judge {
    private final List<RowSource> ourUpserts = upserted(history.ours().upserts());
    private final List<RowSource> theirUpserts = upserted(history.theirs().upserts());
    private final List<Expr> agreed = new ArrayList<>();
    private final List<Expr> disputed = new ArrayList<>();
    private final List<String> reasons = new ArrayList<>();
    private BagChanges changes = BagChanges.of(deltas, ourUpserts, theirUpserts);
    private final Expr differ = changes.oursToTheirs("<>");
    private final Map<Integer, Column> values = comparable(changes.values(deltas.columns().size()));

    Ruling ruleOn(List<Contested> contested) {
      judgeRanges(contested);
      keys.forEach(this::judgeKey);
      return new Ruling(
          changes, Exprs.or(agreed), Exprs.or(disputed), reasons.isEmpty() ? null : reasons.get(0));
    }

    /** None if they are not needed, or can no longer be read. */
    private List<RowSource> upserted(Upserts upserts) {
      return keys.isEmpty()
          ? List.of()
          : upserts
              .writes()
              .get()
              .filter(writes -> writes.fit(deltas.columns()))
              .map(writes -> writes.rows(List.of(TableDelta::added), deltas.columns(), context))
              .orElse(List.of());
    }

    private void judgeRanges(List<Contested> contested) {
      List<Expr> tests = contested.stream().map(one -> one.range().over(values, context)).toList();
      List<Expr> questions = new ArrayList<>();
      for (int i = 0; i < tests.size(); i++) {
        // Removals that the overwrite made too are left to the rules of bags.
        Expr otherRemovedMore = changes.oursToTheirs(contested.get(i).ours() ? ">" : "<");
        Expr clash = Exprs.or(List.of(changes.ours(">"), changes.theirs(">"), otherRemovedMore));
        questions.add(Exprs.and(tests.get(i), differ));
        questions.add(Exprs.and(tests.get(i), clash));
      }
      List<Boolean> any = RangeQueries.anyMeets(changes.plan(), questions, context);
      for (int i = 0; i < tests.size(); i++) {
        if (!any.get(2 * i)) {
          agreed.add(tests.get(i));
        } else if (any.get(2 * i + 1)) {
          disputed.add(questions.get(2 * i));
          reasons.add(
              "one side overwrote %s, where the other wrote and now holds other rows"
                  .formatted(contested.get(i).range()));
        }
      }
    }

    private void judgeKey(List<Integer> key) {
      List<Column> columns = key.stream().filter(values::containsKey).map(values::get).toList();
      // Where a side's upserts are unknown, any row that it added may be one.
      List<Column> any =
          anyWithSame(
              columns,
              List.of(
                  ourUpserts.isEmpty() ? changes.ours(">") : changes.upsertedByUs(),
                  theirUpserts.isEmpty() ? changes.theirs(">") : changes.upsertedByThem(),
                  changes.ours("<>"),
                  changes.theirs("<>"),
                  differ));
      Expr contested = Exprs.and(any.subList(0, 4));
      boolean certain =
          (!ourUpserts.isEmpty() || history.ours().upserts().alone())
              && (!theirUpserts.isEmpty() || history.theirs().upserts().alone());
      Expr changed = Exprs.or(List.of(changes.ours("<>"), changes.theirs("<>")));
      Expr inConflict = Exprs.and(contested, certain ? differ : changed);
      agreed.add(Exprs.and(contested, Exprs.test("not", any.get(4))));
      disputed.add(inConflict);
      List<Column> shown = columns.isEmpty() ? changes.values(deltas.columns().size()) : columns;
      Queries.sample(
              new Plan.Aggregate(changes.where(inConflict).plan(), shown, List.of()), context)
          .map(
              rows ->
                  certain
                      ? "MERGE INTO wrote different rows on the two sides for " + rows
                      : "it can no longer be told whether MERGE INTO wrote the rows that both sides have for "
                          + rows)
          .ifPresent(reasons::add);
    }

    /** For each condition, a new column: whether any row with the same key meets it. */
    private List<Column> anyWithSame(List<Column> key, List<Expr> conditions) {
      List<Plan.Assignment> flags = new ArrayList<>();
      List<WindowCall> calls = new ArrayList<>();
      for (Expr condition : conditions) {
        Column flag = new Column("flag", DataType.BOOLEAN);
        flags.add(new Plan.Assignment(flag, condition));
        AggregateCall any = AggregateCall.of(flag.fresh(), "bool_or", flag);
        calls.add(new WindowCall(any, WindowCall.Frame.DEFAULT, false));
      }
      changes =
          changes.in(
              new Plan.Window(Plan.Project.extend(changes.plan(), flags), key, List.of(), calls));
      return calls.stream().map(call -> call.call().output()).toList();
    }
  }
}
