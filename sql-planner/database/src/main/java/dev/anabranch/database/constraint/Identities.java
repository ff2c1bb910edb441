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
  private final VersionedTable table;
  private final int[] positions;

  Identities(VersionedTable table, Set<Integer> positions) {
    this.table = table;
    this.positions = positions.stream().mapToInt(position -> position).toArray();
  }

  /** The batch with a new value for each null in a generated column. */
  public Batch fill(Batch batch) {
    if (positions.length == 0) {
      return batch;
    }
    Vector[] columns = batch.columns().clone();
    for (int position : positions) {
      columns[position] =
          fill(table.schema().columns().get(position), columns[position], batch.size());
    }
    return new Batch(columns, batch.size());
  }

  private Vector fill(NestedField field, Vector given, int count) {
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
