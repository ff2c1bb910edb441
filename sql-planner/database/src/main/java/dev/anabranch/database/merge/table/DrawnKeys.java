package dev.anabranch.database.merge.table;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.metadata.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds keys that both sides drew from a counter. Within one warehouse no value is drawn twice, so
 * equal rows are one row. Two warehouses can come to the same value, for two rows.
 */
final class DrawnKeys {
  private DrawnKeys() {}

  /** Call it only if no commit was applied on both sides. */
  static void refuseTwins(TableShape shape, RowDeltas deltas, QueryContext context) {
    List<Integer> key = TableVersions.positions(shape.key(), deltas.columns());
    LocatedRows theirs = LocatedRows.of(List.of(deltas.theirs().added()));
    LocatedRows ours = LocatedRows.of(List.of(deltas.ours().added()));
    LocatedRows known = LocatedRows.of(List.of(deltas.theirs().removed(), deltas.addedByBoth()));
    Plan fresh =
        Cells.join(
            Plan.JoinKind.ANTI, theirs.plan(), theirs.values(key), known.plan(), known.values(key));
    Plan twins =
        Cells.join(Plan.JoinKind.SEMI, fresh, theirs.values(key), ours.plan(), ours.values(key));
    MergeQueries.sample(Plan.Project.keep(twins, theirs.values(key)), context)
        .ifPresent(
            keys -> {
              throw new Conflict(
                  "both sides gave a new row the number %s, which two warehouses may each have drawn. Give one of them another"
                      .formatted(keys));
            });
  }

  static boolean areIn(TableShape shape) {
    TableDefinition definition = shape.definition();
    return shape.key().stream()
        .anyMatch(
            id ->
                definition.identities().containsKey(id)
                    || drawsFromSequence(definition.defaults().get(id)));
  }

  private static boolean drawsFromSequence(@Nullable String sql) {
    List<List<String>> used = new ArrayList<>();
    if (sql != null) {
      Parser.renameSequences(
          sql,
          name -> {
            used.add(name);
            return name;
          });
    }
    return !used.isEmpty();
  }
}
