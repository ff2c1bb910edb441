package dev.anabranch.database.constraint;

import dev.anabranch.engine.function.Coercions;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.KeyRules;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A foreign key, with the two tables that it joins in some state of the catalog. */
public record Reference(
    Constraint.ForeignKey key,
    VersionedTable child,
    VersionedTable parent,
    List<Integer> parentFieldIds) {

  /** Empty if the parent or one of its columns is gone, or cannot be compared with the child's. */
  public static Optional<Reference> of(
      Constraint.ForeignKey key,
      VersionedTable child,
      CatalogState state,
      Function<TableEntry, VersionedTable> tables) {
    return parentOf(key, state)
        .map(parent -> parent.id().equals(child.entry().id()) ? child : tables.apply(parent))
        .map(parent -> new Reference(key, child, parent, columnsIn(parent, key)))
        .filter(Reference::isComparable);
  }

  public static Optional<TableEntry> parentOf(Constraint.ForeignKey key, CatalogState state) {
    String named = RelationEntry.keyOf(key.referencedSchema(), key.referencedTable());
    return Optional.ofNullable(key.parent())
        .flatMap(parent -> state.table(parent.table(), named))
        .or(
            () ->
                state
                    .entry(named)
                    .filter(entry -> key.goesByName() && entry instanceof TableEntry)
                    .map(TableEntry.class::cast));
  }

  /** The keys of any table, itself included, that refer to this one. */
  public static List<Reference> to(
      TableEntry parent, CatalogState state, Function<TableEntry, VersionedTable> tables) {
    List<Reference> found = new ArrayList<>();
    for (TableEntry child : state.referringTo(parent)) {
      for (Constraint.ForeignKey key : child.definition().foreignKeys()) {
        if (key.mayReferTo(parent)) {
          of(key, tables.apply(child), state, tables)
              .filter(reference -> reference.parent.entry().id().equals(parent.id()))
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }

  private static List<Integer> columnsIn(VersionedTable parent, Constraint.ForeignKey key) {
    List<Integer> ids = new ArrayList<>(key.fieldIds().size());
    Constraint.ForeignKey.Parent pinned = key.parent();
    List<Integer> known =
        pinned != null && pinned.table().equals(parent.entry().id()) ? pinned.fieldIds() : null;
    for (int i = 0; i < key.fieldIds().size(); i++) {
      for (NestedField column : parent.schema().columns()) {
        if (known != null
            ? column.fieldId() == known.get(i)
            : Names.same(column.name(), key.referencedColumns().get(i))) {
          ids.add(column.fieldId());
        }
      }
    }
    return ids;
  }

  public boolean isComparable() {
    boolean comparable = parentFieldIds.size() == key.fieldIds().size();
    for (int i = 0; comparable && i < parentFieldIds.size(); i++) {
      comparable = commonType(i) != null;
    }
    return comparable;
  }

  /** The type in which the two sides of this column of the key are compared. */
  public @Nullable DataType commonType(int column) {
    DataType ours = IcebergTypes.toSql(child.schema().findType(key.fieldIds().get(column)));
    DataType theirs = IcebergTypes.toSql(parent.schema().findType(parentFieldIds.get(column)));
    boolean related =
        ours.kind().family() == theirs.kind().family()
            || (ours.kind().isNumeric() && theirs.kind().isNumeric());
    return ours.equals(theirs) ? ours : related ? Coercions.common(ours, theirs) : null;
  }

  /** The parent's primary key or unique constraint on just these columns. */
  public Optional<Constraint> target() {
    for (Constraint unique : parent.definition().uniqueKeys()) {
      if (unique.fieldIds().size() == parentFieldIds.size()
          && unique.fieldIds().containsAll(parentFieldIds)) {
        return Optional.of(unique);
      }
    }
    return Optional.empty();
  }

  /** Names the key on every branch. */
  public String id() {
    return idOf(child.entry(), key);
  }

  public static String idOf(TableEntry child, Constraint.ForeignKey key) {
    return child.id() + "/" + Names.fold(key.name());
  }

  public KeyRules rules() {
    return key.rules();
  }

  /** The key, with ids that will follow a rename of its parent. */
  public Constraint.ForeignKey pinned() {
    return key.with(
        new Constraint.ForeignKey.Parent(parent.entry().id(), parentFieldIds), key.rules());
  }

  /** The key, with the names that its parent has now. */
  public Constraint.ForeignKey renamed() {
    TableEntry entry = parent.entry();
    return new Constraint.ForeignKey(
        key.name(),
        key.fieldIds(),
        entry.schema(),
        entry.name(),
        parentColumnNames(),
        key.parent(),
        key.rules());
  }

  public List<String> parentColumnNames() {
    return parentFieldIds.stream().map(parent.schema()::findColumnName).toList();
  }

  /** Whether both ask the same of the same rows, whatever they are called. */
  public boolean isLike(Reference other) {
    return key.fieldIds().equals(other.key.fieldIds())
        && parentFieldIds.equals(other.parentFieldIds)
        && parent.entry().id().equals(other.parent.entry().id())
        && rules().matchFull() == other.rules().matchFull();
  }
}
