package dev.anabranch.database.merge.rebuild;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.lineage.ColumnLineage;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.Constraint.ForeignKey.Parent;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Hands the foreign keys and sequences of a table over to the one that a merge kept in its place.
 */
public final class Heirs {
  private Heirs() {}

  /** What refers to a column that the heir lacks is left as it is, and is then a conflict. */
  public static CatalogState inherit(
      CatalogState merged, TableEntry lost, TableEntry heir, Tables tables) {
    List<TableEntry> children = merged.referringTo(lost);
    List<SequenceEntry> sequences =
        merged.sequences().stream()
            .filter(
                sequence -> sequence.owner() != null && sequence.owner().table().equals(lost.id()))
            .toList();
    if (children.isEmpty() && sequences.isEmpty()) {
      return merged;
    }
    VersionedTable from = tables.load(lost);
    VersionedTable to = tables.load(heir);
    Map<Integer, Integer> ids = new HashMap<>(ColumnLineage.pairs(from, to));
    ids.entrySet()
        .removeIf(
            pair ->
                !FieldNumbers.compatible(
                    from.schema().findType(pair.getKey()), to.schema().findType(pair.getValue())));
    CatalogState state = merged;
    for (TableEntry child : children) {
      for (Constraint.ForeignKey key : child.definition().foreignKeys()) {
        Parent parent = key.parent();
        if (parent != null
            && parent.table().equals(lost.id())
            && ids.keySet().containsAll(parent.fieldIds())) {
          Parent next = new Parent(heir.id(), parent.fieldIds().stream().map(ids::get).toList());
          state =
              state.redefining(
                  child, definition -> definition.replacing(key.with(next, key.rules())));
        }
      }
    }
    for (SequenceEntry old : sequences) {
      Integer column = ids.get(requireNonNull(old.owner()).fieldId());
      SequenceEntry.Owner owner =
          column == null ? null : new SequenceEntry.Owner(heir.id(), column);
      state =
          state.with(
              new SequenceEntry(
                  old.schema(), old.name(), old.id(), old.bits(), old.sequence(), owner));
    }
    return state;
  }
}
