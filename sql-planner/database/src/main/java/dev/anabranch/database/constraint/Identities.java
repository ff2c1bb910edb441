package dev.anabranch.database.constraint;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;

/** Generates the values of a table's identity columns. Thread-safe. */
public final class Identities {
  private Identities() {}

  /** The batch with a new value for each null in the columns at these positions. */
  public static Batch fill(Batch batch, Set<Integer> positions, VersionedTable table) {
    if (positions.isEmpty()) {
      return batch;
    }
    Vector[] columns = batch.columns().clone();
    for (int position : positions) {
      NestedField field = table.schema().columns().get(position);
      columns[position] = fill(columns[position], batch.size(), field, table);
    }
    return new Batch(columns, batch.size());
  }

  private static Vector fill(Vector given, int count, NestedField field, VersionedTable table) {
    Vector filled = Vectors.copyOf(given);
    boolean[] missing = filled.writableNulls();
    int wanted = 0;
    for (int row = 0; row < count; row++) {
      wanted += missing[row] ? 1 : 0;
    }
    if (wanted == 0) {
      return filled;
    }
    TypeKind kind = filled.type().kind();
    long step = requireNonNull(table.definition().identities().get(field.fieldId())).step();
    long next = table.reserveIdentity(field.fieldId(), wanted);
    for (int row = 0; row < count; row++) {
      if (missing[row]) {
        if (kind.isInteger() && (next < kind.minLong() || next > kind.maxLong())) {
          throw SqlState.OVERFLOW.error(
              "The identity '%s' of %s has run out. Widen the column to BIGINT.",
              field.name(), table.name());
        }
        filled.longs()[row] = next;
        missing[row] = false;
        next += step;
      }
    }
    return filled;
  }
}
