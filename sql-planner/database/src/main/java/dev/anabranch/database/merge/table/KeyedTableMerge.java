package dev.anabranch.database.merge.table;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.range.RangeQueries;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.KeyedMerge;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The three-way merge of a table with a primary key. Rows are matched by key, and each cell takes
 * the value of the side that changed it:
 *
 * <pre>
 * id  base        ours        theirs       merged
 * 1   (Oslo, 30)  (Oslo, 31)  (Busan, 30)  (Busan, 31), written as a new row
 * 2   (Lima, 40)  (Lima, 40)  (Lima, 41)   (Lima, 41), their stored row
 * 3   (Pune, 50)  (Pune, 50)  deleted      deleted
 * 4   (Kyiv, 60)  (Kyiv, 61)  (Kyiv, 62)   conflict: one cell, two values
 * 5   (Graz, 70)  deleted     (Graz, 71)   conflict: a delete against an update
 * </pre>
 *
 * <p>{@link KeyedMerge} plans the comparison, for only the keys that their side changed. This class
 * runs it, and collects the result in a {@link RowEdit}. Row 1 is a <i>blend</i>: it is in no file
 * of either side, so a second query computes it.
 */
final class KeyedTableMerge {
  private static final int BLEND = 4;
  private static final int CONFLICT = 5;
  private static final int MAX_NAMED = 10;

  private KeyedTableMerge() {}

  static void merge(
      RowDeltas deltas,
      Supplier<CellRules> cells,
      Policy policy,
      RowEdit edit,
      QueryContext context) {
    if (deltas.ours().changes().isEmpty() || deltas.theirs().changes().isEmpty()) {
      edit.applyTheirs();
      return;
    }
    CellRules rules = cells.get();
    KeyedMerge merge = rules.plan(policy == Policy.KEEP_SOURCE);
    boolean settles = policy == Policy.KEEP_SOURCE || policy == Policy.KEEP_TARGET;
    long conflicts = 0;
    long blends = 0;
    try (BatchStream batches = context.run(merge.edits())) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        edit.add(batch);
        blends += countTrue(batch, BLEND);
        conflicts += countTrue(batch, CONFLICT);
      }
    }
    if (conflicts > 0 && !settles) {
      Optional<String> lost = rules.describeLostUpdates(merge);
      if (lost.isPresent()) {
        throw new Conflict(lost.get(), Conflict.Kind.LOST_UPDATE);
      }
      String keys = MergeQueries.sample(merge.conflictingKeys(), context).orElseThrow();
      throw new Conflict(
          "both sides changed %d %s: %s, in %s"
              .formatted(
                  conflicts,
                  conflicts == 1 ? "row" : "rows",
                  keys,
                  contestedColumns(merge, deltas, context)),
          Conflict.Kind.KEYED_ROWS);
    }
    if (blends > 0) {
      edit.write(merge.blends());
    }
  }

  private static String contestedColumns(KeyedMerge merge, RowDeltas deltas, QueryContext context) {
    Plan cells = merge.conflictingCells();
    List<Boolean> any = RangeQueries.anyMatch(cells, List.copyOf(cells.columns()), context);
    List<String> names =
        IntStream.range(0, any.size())
            .filter(any::get)
            .mapToObj(cell -> "'" + deltas.columns().get(cell).name() + "'")
            .toList();
    return (names.size() == 1 ? "the column " : "the columns ")
        + String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMED)))
        + (names.size() > MAX_NAMED ? " and more" : "");
  }

  private static long countTrue(Batch batch, int column) {
    return Arrays.stream(batch.column(column).flat().longs(), 0, batch.size()).sum();
  }
}
