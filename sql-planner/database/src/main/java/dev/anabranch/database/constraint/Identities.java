package dev.anabranch.database.constraint;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.SessionCalls;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.Sequence;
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
  public static Batch fill(
      Batch batch, Set<Integer> positions, VersionedTable table, SessionCalls session) {
    if (positions.isEmpty()) {
      return batch;
    }
    Vector[] columns = batch.columns().clone();
    for (int position : positions) {
      NestedField field = table.schema().columns().get(position);
      columns[position] = fill(columns[position], batch.size(), field, table, session);
    }
    return new Batch(columns, batch.size());
  }

  private static Vector fill(
      Vector given, int count, NestedField field, VersionedTable table, SessionCalls session) {
    Vector filled = Vectors.copyOf(given);
    boolean[] missing = filled.writableNulls();
    int wanted = 0;
    for (int row = 0; row < count; row++) {
      wanted += missing[row] ? 1 : 0;
    }
    if (wanted == 0) {
      return filled;
    }
    Sequence identity = requireNonNull(table.definition().identities().get(field.fieldId()));
    String counter = table.entry().counterOf(field.fieldId());
    long[] values =
        table
            .counters()
            .next(
                identity.counterKey(counter),
                identity,
                IcebergTypes.toSql(field, table.definition()).bits(),
                wanted);
    if (values.length < wanted && (identity.step() > 0 ? identity.max() : identity.min()) != null) {
      throw SqlState.SEQUENCE_EXHAUSTED.error(
          "The identity '%s' of %s has reached its bound. Raise that, or RESTART it.",
          field.name(), table.name());
    }
    TypeKind kind = filled.type().kind();
    for (int row = 0, next = 0; row < count; row++) {
      if (missing[row]) {
        if (next == values.length
            || values[next] < kind.minLong()
            || values[next] > kind.maxLong()) {
          throw SqlState.OVERFLOW.error(
              "The identity '%s' of %s has run out. Widen the column to BIGINT, or RESTART it.",
              field.name(), table.name());
        }
        filled.longs()[row] = values[next++];
        missing[row] = false;
      }
    }
    session.drew(counter, values[wanted - 1], wanted);
    return filled;
  }
}
