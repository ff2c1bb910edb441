package dev.anabranch.database.merge.table;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.CellRule;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.KeyedChanges;
import dev.anabranch.engine.rowmerge.KeyedMerge;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.metadata.MergeRule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;

/** Gives each column of a table with a key its rule for a merge. */
final class CellRules {
  private final TableShape shape;
  private final RowDeltas deltas;
  private final ColumnHistory history;
  private final QueryContext context;
  private final Map<Integer, Optional<Expr>> backfills;

  CellRules(
      TableVersions versions,
      TableShape shape,
      RowDeltas deltas,
      ColumnHistory history,
      QueryContext context) {
    this.backfills = new Backfills(versions, context).in(deltas.columns());
    this.shape = shape;
    this.deltas = deltas;
    this.history = history;
    this.context = context;
  }

  /** A new plan of the merge. */
  KeyedMerge plan(boolean sourceWins) {
    return plan(
        sourceWins,
        rules(history.computed().keySet().stream().filter(this::mayLoseUpdates).toList()));
  }

  /** Finding which rows the commits wrote is worth it only if some cell came out equal. */
  private boolean mayLoseUpdates(int fieldId) {
    int cell = positionOf(fieldId);
    if (cell < 0 || shape.key().contains(fieldId)) {
      return false;
    }
    CellRule cautious = new CellRule(kindOf(fieldId), repeatedRows(fieldId), CellRule.Rows.ALL);
    return MergeQueries.hasRows(plan(false, Map.of(cell, cautious)).lostUpdates(cell), context);
  }

  /** Says which column lost an update in which rows, if any did. */
  Optional<String> describeLostUpdates(KeyedMerge merge) {
    return history.computed().keySet().stream()
        .sorted()
        .map(this::positionOf)
        .filter(cell -> cell >= 0)
        .flatMap(
            cell ->
                MergeQueries.sample(merge.lostUpdates(cell), context)
                    .map(
                        keys ->
                            "both sides computed '%s' from its own value and got the same in %s, so an update would be lost"
                                .formatted(deltas.columns().get(cell).name(), keys))
                    .stream())
        .findFirst();
  }

  private KeyedMerge plan(boolean sourceWins, Map<Integer, CellRule> rules) {
    List<Integer> key = TableVersions.positions(shape.key(), deltas.columns());
    KeyedChanges changes = KeyedChanges.of(deltas.theirs().removed(), deltas.theirs().added(), key);
    return new KeyedMerge(changes, deltas.affected(), key, sourceWins, rules, backfills);
  }

  private Map<Integer, CellRule> rules(List<Integer> computed) {
    Map<Integer, CellRule> rules = new HashMap<>();
    for (NestedField column : deltas.columns()) {
      int id = column.fieldId();
      CellRule rule =
          new CellRule(
              kindOf(id),
              repeatedRows(id),
              computed.contains(id)
                  ? writtenByAll(requireNonNull(history.computed().get(id)))
                  : CellRule.Rows.NONE);
      if (!rule.equals(CellRule.PLAIN)) {
        rules.put(positionOf(id), rule);
      }
    }
    return rules;
  }

  private CellRule.Kind kindOf(int fieldId) {
    MergeRule declared = shape.definition().merges().get(fieldId);
    if (shape.definition().generated().containsKey(fieldId)) {
      return CellRule.Kind.GENERATED;
    }
    return declared == null ? CellRule.Kind.CONFLICT : CellRule.Kind.valueOf(declared.name());
  }

  private CellRule.Rows repeatedRows(int fieldId) {
    ColumnHistory.Writes repeated = history.repeated();
    return repeated == null || kindOf(fieldId) != CellRule.Kind.SUM
        ? CellRule.Rows.NONE
        : writtenByAll(List.of(repeated));
  }

  /** The stored rows that each of these replaced. Unknown writes may have replaced any. */
  private CellRule.Rows writtenByAll(List<ColumnHistory.Writes> writers) {
    List<NestedField> key =
        shape.key().stream().map(id -> deltas.columns().get(positionOf(id))).toList();
    List<WriteSet> known =
        writers.stream()
            .flatMap(writes -> writes.get().stream())
            .filter(writes -> writes.fit(key))
            .toList();
    Function<WriteSet, Optional<Plan>> keys =
        writes -> writes.values(Set.of(WriteSet.Part.REMOVED), key, context);
    if (known.isEmpty()) {
      return CellRule.Rows.ALL;
    } else if (known.stream().map(keys).anyMatch(Optional::isEmpty)) {
      return CellRule.Rows.NONE;
    }
    return new CellRule.Rows(
        false,
        () ->
            known.stream()
                .map(writes -> keys.apply(writes).orElseThrow())
                .reduce(
                    (left, right) ->
                        Cells.join(
                            Plan.JoinKind.SEMI, left, left.columns(), right, right.columns()))
                .orElseThrow());
  }

  private int positionOf(int fieldId) {
    return TableVersions.positions(List.of(fieldId), deltas.columns()).get(0);
  }
}
