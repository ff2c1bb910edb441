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
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.engine.rowmerge.RowMultiset.Term;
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
 * The parts of a table with no key in which adding up both sides' inserts would duplicate data.
 * There are two kinds:
 *
 * <ul>
 *   <li>a range that one side overwrote and the other wrote to;
 *   <li>the rows with an {@code ON} value that {@code MERGE INTO} wrote on both sides.
 * </ul>
 *
 * <p>The sides must hold the same rows in each overlap, and those rows then count once. {@link
 * BagMerge} has an example.
 */
final class Overlaps {
  /**
   * The changed rows, classified by overlap.
   *
   * @param agreed true for a row in an overlap where both sides hold the same rows
   * @param disputed true for a row that puts its overlap in conflict
   * @param reason describes the first conflict; null if there is none
   */
  record Classification(BagChanges changes, Expr agreed, Expr disputed, @Nullable String reason) {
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

  /**
   * Finds the overlaps. For ranges, it reads a side's changed rows only if the other side overwrote
   * something.
   */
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
        // With a commit on both sides, keep every key: only a full comparison can show that its
        // rows count once.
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

  /**
   * The candidate ranges in which the delta has a net change. Rows that only moved to another file
   * do not count.
   */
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
      RowMultiset inside =
          RowMultiset.of(
              terms.stream().map(all -> where(all, rebind(all.values(), inAny, row))).toList());
      List<Boolean> met =
          RangeQueries.anyMatch(
              inside.where(inside.compare(0, "<>")).plan(),
              tests.stream().map(test -> rebind(inside.identity(), test, row)).toList(),
              context);
      return IntStream.range(0, met.size()).filter(met::get).mapToObj(candidates::get).toList();
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      Plan net = RowMultiset.net(delta.removed(), delta.added()).plan();
      return MergeQueries.hasRows(net, context) ? List.of(TableRange.WHOLE_TABLE) : List.of();
    }
  }

  private static Term where(Term all, Expr test) {
    return new Term(new Plan.Filter(all.rows(), test), all.values(), all.count(), all.weight());
  }

  /** Rewrites {@code test}, which reads the columns {@code row}, to read {@code values} instead. */
  private static Expr rebind(List<Column> values, Expr test, List<Column> row) {
    Map<Column, Column> renamed = new HashMap<>();
    row.forEach(column -> renamed.put(column, values.get(renamed.size())));
    return Exprs.substitute(test, renamed);
  }

  private boolean isComparable(int id) {
    return versions.ours().shape().fieldIds().contains(id)
        && versions.theirs().shape().fieldIds().contains(id)
        && deltas.columns().stream().anyMatch(column -> column.fieldId() == id);
  }

  /**
   * The values by field id, for only the columns that both sides have. A range over any other
   * column cannot be evaluated.
   */
  private Map<Integer, Column> comparable(List<Column> values) {
    Map<Integer, Column> byId = TableRange.byId(deltas.columns(), values);
    byId.keySet().retainAll(versions.ours().shape().fieldIds());
    byId.keySet().retainAll(versions.theirs().shape().fieldIds());
    return byId;
  }

  Classification classify() {
    try {
      return new Classifier().classify(ranges);
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      return new Classifier()
          .classify(
              ranges.stream().map(r -> new Contested(TableRange.WHOLE_TABLE, r.ours())).toList());
    }
  }

  private final class Classifier {
    private final List<Expr> agreed = new ArrayList<>();
    private final List<Expr> disputed = new ArrayList<>();
    private final List<String> reasons = new ArrayList<>();
    private BagChanges changes = BagChanges.of(deltas);
    private final Expr differ = changes.oursToTheirs("<>");
    private final Map<Integer, Column> values = comparable(changes.values(deltas.columns().size()));

    Classification classify(List<Contested> contested) {
      classifyRanges(contested);
      keys.forEach(this::classifyKey);
      return new Classification(
          changes, Exprs.or(agreed), Exprs.or(disputed), reasons.isEmpty() ? null : reasons.get(0));
    }

    private void classifyRanges(List<Contested> contested) {
      List<Expr> tests = contested.stream().map(one -> one.range().over(values, context)).toList();
      List<Expr> questions = new ArrayList<>();
      for (int i = 0; i < tests.size(); i++) {
        // If the other side only deleted rows that the overwrite deleted too, the range is neither
        // agreed nor disputed, and the ordinary bag rules apply.
        Expr otherRemovedMore = changes.oursToTheirs(contested.get(i).ours() ? ">" : "<");
        Expr clash = Exprs.or(List.of(changes.ours(">"), changes.theirs(">"), otherRemovedMore));
        questions.add(Exprs.and(tests.get(i), differ));
        questions.add(Exprs.and(tests.get(i), clash));
      }
      List<Boolean> any = RangeQueries.anyMatch(changes.plan(), questions, context);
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

    private void classifyKey(List<Integer> key, CommonUpserts upserts) {
      List<Column> row = changes.values(deltas.columns().size());
      List<Column> columns = key.stream().map(row::get).toList();
      CommonUpserts.Contested common = upserts.contested(key);
      changes =
          changes.in(
              Cells.join(Plan.JoinKind.LEFT, changes.plan(), columns, common.plan(), common.key()));
      // The left join leaves this null in rows whose key is not contested.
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
