package dev.anabranch.database.merge;

import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.type.DeclaredTypes;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TypeEntry;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives the labels that one side added to an enum to the columns that the other side gave that
 * enum.
 */
final class MergedTypes {
  private MergedTypes() {}

  static CatalogMerge.Outcome refreshed(
      CatalogMerge.Outcome outcome, CatalogState ours, CatalogState theirs) {
    if (!outcome.conflicts().isEmpty()) {
      return outcome;
    }
    CatalogState state = outcome.state();
    List<CatalogMerge.Unresolved> conflicts = new ArrayList<>();
    for (CatalogState side : List.of(ours, theirs)) {
      for (TypeEntry old : side.entries(TypeEntry.class)) {
        TypeEntry type = (TypeEntry) state.entry(old.key()).orElse(null);
        if (type != null
            && type.base() == null
            && old.base() == null
            && !type.equals(old)
            && type.labels().containsAll(old.labels())) {
          state = DeclaredTypes.replacing(type, type, state);
        } else if (!old.equals(type)) {
          conflicts.addAll(leftBehind(old, side, state));
        }
      }
    }
    List<String> changed = new ArrayList<>(outcome.changed());
    conflicts.forEach(conflict -> changed.remove(conflict.name()));
    return new CatalogMerge.Outcome(state, changed, conflicts);
  }

  /** The tables that still have a type as it was on that side. */
  private static List<CatalogMerge.Unresolved> leftBehind(
      TypeEntry old, CatalogState side, CatalogState merged) {
    return merged.entries(TableEntry.class).stream()
        .filter(
            table ->
                DeclaredTypes.fieldsOf(old, table).stream()
                    .anyMatch(
                        id ->
                            old.base() == null
                                ? DeclaredTypes.subtypeOf(old)
                                    .equals(table.definition().subtypes().get(id))
                                : side.sameTable(table)
                                    .filter(
                                        known -> DeclaredTypes.fieldsOf(old, known).contains(id))
                                    .isPresent()))
        .map(
            table ->
                new CatalogMerge.Unresolved(
                    new ThreeWay<>(null, table, table),
                    new Conflict(
                        "it has a column of %s, which the other side dropped or changed"
                            .formatted(old.displayName()))))
        .toList();
  }
}
