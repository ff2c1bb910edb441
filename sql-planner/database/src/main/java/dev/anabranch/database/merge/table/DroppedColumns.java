package dev.anabranch.database.merge.table;

import static java.util.stream.Collectors.joining;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.range.RangeQueries;
import dev.anabranch.engine.rowmerge.KeyedChanges;
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The merge's checks on dropped columns. It is a conflict if one side updated a column that the
 * other dropped, or if the merge would bring back a dropped column with stale values.
 */
final class DroppedColumns {
  private DroppedColumns() {}

  /**
   * The merged table's dropped field ids. A column that either side dropped since the base stays
   * dropped.
   */
  static List<Integer> mergedIds(TableVersions versions, TableShape merged) {
    Set<Integer> before = Set.copyOf(versions.base().entry().droppedFieldIds());
    Set<Integer> dropped = new HashSet<>(versions.ours().entry().droppedFieldIds());
    versions.theirs().entry().droppedFieldIds().stream()
        .filter(id -> !before.contains(id))
        .forEach(dropped::add);
    for (NestedField column : merged.columns()) {
      if (dropped.contains(column.fieldId()) && !before.contains(column.fieldId())) {
        throw new Conflict(
            "one side added the column '"
                + column.name()
                + "', and the other added and dropped it");
      }
    }
    dropped.removeAll(merged.fieldIds());
    return List.copyOf(dropped);
  }

  static void checkValues(
      TableVersions versions, TableShape merged, RowDeltas deltas, QueryContext context) {
    checkSide(versions, versions.ours(), deltas.ours(), deltas.theirs(), merged, context);
    checkSide(versions, versions.theirs(), deltas.theirs(), deltas.ours(), merged, context);
  }

  private static void checkSide(
      TableVersions versions,
      VersionedTable side,
      TableDelta delta,
      TableDelta otherDelta,
      TableShape merged,
      QueryContext context) {
    Set<Integer> kept = merged.fieldIds();
    List<NestedField> gone = new ArrayList<>();
    for (NestedField column : side.schema().columns()) {
      int id = column.fieldId();
      if (!kept.contains(id)) {
        gone.add(column);
        if (merged.definition().successors().containsKey(id)
            && !MergeQueries.isEmpty(delta.added())
            && gained(deltaOf(versions, side, context).apply(side.schema().columns()), context)
                > 0) {
          throw new Conflict(
              "one side converted the column '%s' to another type, and the other wrote rows in the old one"
                  .formatted(column.name()));
        }
      } else if (versions.base().entry().droppedFieldIds().contains(id)
          && !MergeQueries.isEmpty(otherDelta.removed())
          && !MergeQueries.isEmpty(otherDelta.added())) {
        throw new Conflict(
            "the column '" + column.name() + "' would return, but rows were written without it");
      }
    }
    if (!gone.isEmpty()
        && !MergeQueries.isEmpty(delta.removed())
        && !MergeQueries.isEmpty(delta.added())
        && updates(versions, side, gone, merged, context)) {
      throw new Conflict(
          "one side dropped %s, and the other updated its values"
              .formatted(gone.stream().map(c -> "'" + c.name() + "'").collect(joining(" and "))));
    }
  }

  private static boolean updates(
      TableVersions versions,
      VersionedTable side,
      List<NestedField> gone,
      TableShape merged,
      QueryContext context) {
    Function<List<NestedField>, TableDelta> deltaOf = deltaOf(versions, side, context);
    List<Integer> key = merged.key();
    if (!key.isEmpty()) {
      List<NestedField> columns = new ArrayList<>(gone);
      key.forEach(id -> columns.add(side.schema().findField(id)));
      TableDelta delta = deltaOf.apply(columns);
      List<Integer> positions = TableVersions.positions(key, columns);
      return MergeQueries.hasRows(
          KeyedChanges.of(delta.removed(), delta.added(), positions).updates(), context);
    }
    // With no key, an update shows as the dropped columns both losing and gaining values. Other
    // changes can mask that, so also look for added rows that are new only in those columns.
    List<NestedField> all = side.schema().columns();
    List<NestedField> rest = new ArrayList<>(all);
    rest.removeAll(gone);
    return losesAndGains(deltaOf.apply(gone), context)
        || (!rest.isEmpty()
            && gained(deltaOf.apply(all), context) > gained(deltaOf.apply(rest), context));
  }

  private static Function<List<NestedField>, TableDelta> deltaOf(
      TableVersions versions, VersionedTable side, QueryContext context) {
    return columns ->
        TableSnapshot.of(versions.base())
            .deltaTo(TableSnapshot.of(side), versions.widest(columns), context);
  }

  private static long gained(TableDelta delta, QueryContext context) {
    RowMultiset net = RowMultiset.net(delta.removed(), delta.added());
    return MergeQueries.sum(net.where(net.compare(0, ">")).plan(), net.counts().get(0), context);
  }

  private static boolean losesAndGains(TableDelta delta, QueryContext context) {
    RowMultiset net = RowMultiset.net(delta.removed(), delta.added());
    return !RangeQueries.anyMatch(
            net.plan(), List.of(net.compare(0, "<"), net.compare(0, ">")), context)
        .contains(false);
  }
}
