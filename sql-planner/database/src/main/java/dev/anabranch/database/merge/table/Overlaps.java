package dev.anabranch.database.merge.table;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.table.RowHistory.Side;
import dev.anabranch.database.range.RangeQueries;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.Tally;
import dev.anabranch.engine.rowmerge.Tally.Term;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  private final QueryContext context;
  private final List<Contested> ranges = new ArrayList<>();
  private final Map<List<Integer>, CommonUpserts> keys = new LinkedHashMap<>();

  /** Reads a side's changed rows only if the other overwrote something. */
  Overlaps(TableVersions versions, RowDeltas deltas, RowHistory history, QueryContext context) {
    this.versions = versions;
    this.deltas = deltas;
    this.history = history;
    this.context = context;
    contested(history.ours(), deltas.theirs()).forEach(r -> ranges.add(new Contested(r, true)));
    contested(history.theirs(), deltas.ours()).forEach(r -> ranges.add(new Contested(r, false)));
    if (!history.ours().upserts().keys().isEmpty()
        && !history.theirs().upserts().keys().isEmpty()) {
      findKeys();
    }
  }

  private void findKeys() {
    CommonUpserts upserts = new CommonUpserts(deltas, history, context);
    Stream.of(history.ours(), history.theirs())
        .flatMap(side -> side.upserts().keys().stream())
        .map(ids -> ids.stream().filter(this::isComparable).toList())
        .map(ids -> TableVersions.positions(ids, deltas.columns()))
        .distinct()
        // A repeated commit may prove harmless only by a full comparison.
        .filter(key -> !history.repeats().isEmpty() || upserts.exist(key))
        .forEach(key -> keys.put(key, upserts));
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
    List<Term> terms = List.of(Term.of(delta.removed(), 0, -1), Term.of(delta.added(), 0, 1));
    List<Column> row = terms.get(0).values();
    Map<Integer, Column> values = comparable(row);
    try {
      List<Expr> tests = candidates.stream().map(r -> r.over(values, context)).toList();
      // Filtered before the tally, so that files outside all the ranges are not read.
      Expr inAny = Exprs.or(tests);
      Tally inside =
          Tally.of(terms.stream().map(all -> where(all, over(all.values(), inAny, row))).toList());
      List<Boolean> met =
          RangeQueries.anyMeets(
              inside.where(inside.compare(0, "<>")).plan(),
              tests.stream().map(test -> over(inside.identity(), test, row)).toList(),
              context);
      return IntStream.range(0, met.size()).filter(met::get).mapToObj(candidates::get).toList();
    } catch (AnabranchException e) {
      TableRange.requireMisfit(e);
      Plan net = Tally.net(delta.removed(), delta.added()).plan();
      return MergeQueries.hasRows(net, context) ? List.of(TableRange.WHOLE_TABLE) : List.of();
    }
  }

  private static Term where(Term all, Expr test) {
    return new Term(new Plan.Filter(all.rows(), test), all.values(), all.count(), all.weight());
  }

  /** The test of {@code row}, as one of these values. */
  private static Expr over(List<Column> values, Expr test, List<Column> row) {
    Map<Column, Column> renamed = new HashMap<>();
    row.forEach(column -> renamed.put(column, values.get(renamed.size())));
    return Exprs.substitute(test, renamed);
  }

  private boolean isComparable(int id) {
    return versions.ours().shape().fieldIds().contains(id)
        && versions.theirs().shape().fieldIds().contains(id)
        && deltas.columns().stream().anyMatch(column -> column.fieldId() == id);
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
    private final List<Expr> agreed = new ArrayList<>();
    private final List<Expr> disputed = new ArrayList<>();
    private final List<String> reasons = new ArrayList<>();
    private BagChanges changes = BagChanges.of(deltas);
    private final Expr differ = changes.oursToTheirs("<>");
    private final Map<Integer, Column> values = comparable(changes.values(deltas.columns().size()));

    Ruling ruleOn(List<Contested> contested) {
      judgeRanges(contested);
      keys.forEach(this::judgeKey);
      return new Ruling(
          changes, Exprs.or(agreed), Exprs.or(disputed), reasons.isEmpty() ? null : reasons.get(0));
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

    private void judgeKey(List<Integer> key, CommonUpserts upserts) {
      List<Column> row = changes.values(deltas.columns().size());
      List<Column> columns = key.stream().map(row::get).toList();
      CommonUpserts.Contested common = upserts.contested(key);
      changes =
          changes.in(
              Cells.join(Plan.JoinKind.LEFT, changes.plan(), columns, common.plan(), common.key()));
      // After the join, it is null in the rows of any other key.
      Column keyDiffers = common.differ();
      agreed.add(Exprs.test("not", keyDiffers));
      boolean certain = upserts.areCertain();
      Expr changed = Exprs.or(List.of(changes.ours("<>"), changes.theirs("<>")));
      Expr inConflict =
          Exprs.and(Exprs.test("is not null", keyDiffers), certain ? differ : changed);
      disputed.add(inConflict);
      Plan shown =
          key.isEmpty()
              ? new Plan.Aggregate(changes.where(inConflict).plan(), row, List.of())
              : Plan.Project.keep(
                  new Plan.Filter(common.plan(), certain ? keyDiffers : Exprs.TRUE), common.key());
      MergeQueries.sample(shown, context)
          .map(
              rows ->
                  certain
                      ? "MERGE INTO wrote different rows on the two sides for " + rows
                      : "it can no longer be told whether MERGE INTO wrote the rows that both sides have for "
                          + rows)
          .ifPresent(reasons::add);
    }
  }
}
