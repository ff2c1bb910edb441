package dev.anabranch.database.reference;

import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.merge.table.WrittenRows;
import dev.anabranch.database.modify.direct.KeyScan;
import dev.anabranch.database.modify.direct.LookupKey;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.write.WriteResources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for new orphans among a few written rows, by look-ups and with no operators. It is quick
 * enough for the commit queue, and only ever proves that there are none.
 */
final class OrphanProbe {
  private static final int MOST_ROWS = 4096;

  private final Reference reference;
  private final StateChange change;

  OrphanProbe(Reference reference, StateChange change) {
    this.reference = reference;
    this.change = change;
  }

  boolean findsNone() {
    return gainedValuesHaveParents() && lostKeysHaveNoChildren();
  }

  private boolean gainedValuesHaveParents() {
    WrittenRows rows = change.writtenIn(reference.child()).orElse(null);
    if (rows == null || rows.added().isEmpty()) {
      return rows != null;
    }
    Set<Object> gained = net(rows, reference.key().fieldIds(), 1);
    return gained != null
        && present(gained, reference.parent(), reference.parentFieldIds(), false).size()
            == gained.size();
  }

  boolean lostKeysHaveNoChildren() {
    WrittenRows rows = change.writtenIn(reference.parent()).orElse(null);
    if (rows == null || rows.removed().isEmpty()) {
      return rows != null;
    }
    Set<Object> lost = net(rows, reference.parentFieldIds(), -1);
    return lost != null
        && present(lost, reference.child(), reference.key().fieldIds(), true).isEmpty();
  }

  /** The values whose number rose, or fell. Null if a plan has to find them. */
  private @Nullable Set<Object> net(WrittenRows rows, List<Integer> fieldIds, int sign) {
    if (rows.count() > MOST_ROWS || !hasPlainValues()) {
      return null;
    }
    Map<Object, Integer> counts = new HashMap<>();
    // A value that is partly null has no parent, and under MATCH FULL needs one.
    Object partlyNull = new Object();
    rows.forEach(
        rows.positions(fieldIds),
        change.resources().memory(),
        (batch, weight) -> {
          for (int row = 0; row < batch.size(); row++) {
            Object value = valueOf(batch, row);
            if (value != null) {
              counts.merge(value, weight, Integer::sum);
            } else if (weight > 0
                && sign > 0
                && reference.rules().matchFull()
                && batch.row(row).stream().anyMatch(Objects::nonNull)) {
              counts.put(partlyNull, 1);
            }
          }
        });
    counts.values().removeIf(count -> count * sign <= 0);
    return counts.containsKey(partlyNull) ? null : counts.keySet();
  }

  /** Whether the two sides' values are equal just where their Java objects are. */
  private boolean hasPlainValues() {
    for (int i = 0; i < reference.parentFieldIds().size(); i++) {
      DataType ours =
          IcebergTypes.toSql(
              reference.child().schema().findType(reference.key().fieldIds().get(i)));
      DataType theirs =
          IcebergTypes.toSql(
              reference.parent().schema().findType(reference.parentFieldIds().get(i)));
      boolean alike = ours.kind() == theirs.kind() && ours.scale() == theirs.scale();
      if (!LookupKey.supports(ours)
          || !(alike || (ours.kind().isInteger() && theirs.kind().isInteger()))) {
        return false;
      }
    }
    return true;
  }

  /** As {@link LookupKey}'s values, with every integer a {@code Long}. */
  private static @Nullable Object valueOf(Batch batch, int row) {
    List<@Nullable Object> parts = new ArrayList<>(batch.row(row));
    parts.replaceAll(part -> part instanceof Integer narrow ? Long.valueOf(narrow) : part);
    return LookupKey.valueOf(parts);
  }

  /** Those of the values that the table has; with {@code anyWillDo}, perhaps not all of them. */
  private Set<Object> present(
      Set<Object> values, VersionedTable table, List<Integer> fieldIds, boolean anyWillDo) {
    List<Integer> positions = TableRows.positions(table, fieldIds);
    Set<Object> wanted = new HashSet<>();
    for (Object value : values) {
      List<@Nullable Object> parts = new ArrayList<>();
      for (Object part : value instanceof List<?> list ? list : List.of(value)) {
        parts.add(inTypeOf(table.columns().get(positions.get(parts.size())), part));
      }
      Optional.ofNullable(LookupKey.valueOf(parts)).ifPresent(wanted::add);
    }
    Set<Object> found = new HashSet<>();
    if (wanted.isEmpty()) {
      return found;
    }
    WriteResources resources = change.resources();
    try (KeyScan scan =
        new KeyScan(
            resources.read(table), new LookupKey(positions, false), wanted, positions, resources)) {
      for (Batch batch = scan.next();
          batch != null;
          batch = anyWillDo && !found.isEmpty() ? null : scan.next()) {
        for (int row = 0; row < batch.size(); row++) {
          Object value = valueOf(batch, row);
          if (value != null && values.contains(value)) {
            found.add(value);
          }
        }
      }
    }
    return found;
  }

  /** Null if the column cannot hold the value. */
  private static @Nullable Object inTypeOf(Field column, Object value) {
    if (column.type().kind() == TypeKind.INT && value instanceof Long wide) {
      return wide == wide.intValue() ? Integer.valueOf(wide.intValue()) : null;
    }
    return value;
  }
}
