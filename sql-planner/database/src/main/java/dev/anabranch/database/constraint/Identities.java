package dev.anabranch.database.constraint;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;

/** Generates identity values for one statement's rows. Thread-safe. */
public final class Identities {
  /**
   * Each reservation costs a log record. So after this many values a statement reserves more than
   * it needs, which may leave a gap.
   */
  private static final long EXACTLY_RESERVED = 1 << 16;

  private final VersionedTable table;
  private final List<Counter> counters;

  Identities(VersionedTable table, Set<Integer> positions) {
    this.table = table;
    this.counters = positions.stream().map(Counter::new).toList();
  }

  /** The batch with a new value for each null in a generated column. */
  public Batch fill(Batch batch) {
    if (counters.isEmpty()) {
      return batch;
    }
    Vector[] columns = batch.columns().clone();
    for (Counter counter : counters) {
      columns[counter.position] = counter.fill(columns[counter.position], batch.size());
    }
    return new Batch(columns, batch.size());
  }

  private final class Counter {
    private final int position;
    private final NestedField field;
    private final long step;
    private long next;
    private long reserved;
    private long used;

    Counter(int position) {
      this.position = position;
      this.field = table.schema().columns().get(position);
      this.step = requireNonNull(table.definition().identities().get(field.fieldId())).step();
    }

    synchronized Vector fill(Vector given, int count) {
      Vector filled = Vectors.copyOf(given);
      boolean[] missing = filled.writableNulls();
      int wanted = 0;
      for (int row = 0; row < count; row++) {
        wanted += missing[row] ? 1 : 0;
      }
      for (int row = 0; row < count; row++) {
        if (missing[row]) {
          filled.longs()[row] = take(wanted--, filled.type().kind());
          missing[row] = false;
        }
      }
      return filled;
    }

    private long take(int wanted, TypeKind kind) {
      if (reserved == 0) {
        reserved = used < EXACTLY_RESERVED ? wanted : used / 2;
        next = table.reserveIdentity(field.fieldId(), reserved);
      }
      long value = next;
      if (kind.isInteger() && (value < kind.minLong() || value > kind.maxLong())) {
        throw SqlState.OVERFLOW.error(
            "The identity '%s' of %s has run out. Widen the column to BIGINT.",
            field.name(), table.name());
      }
      next += step;
      reserved--;
      used++;
      return value;
    }
  }
}
