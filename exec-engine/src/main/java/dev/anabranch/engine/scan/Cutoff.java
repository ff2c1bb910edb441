package dev.anabranch.engine.scan;

import dev.anabranch.engine.sort.SortField;
import dev.anabranch.engine.sort.SortPrefixes;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.List;

/** Passes the rows that sort no later than one value, the last that a top-N still wants. */
record Cutoff(Vector value, SortField field) implements KeyTest {
  @Override
  public int select(Vector key, int count, int[] rows, int[] scratch) {
    long[] limit = new long[1];
    SortPrefixes.of(value, field, 1, limit);
    long[] prefixes = new long[count];
    SortPrefixes.of(key, field, count, prefixes);
    int found = 0;
    for (int row = 0; row < count; row++) {
      if (prefixes[row] <= limit[0]
          && (prefixes[row] < limit[0] || field.compare(key, row, value, 0) <= 0)) {
        rows[found++] = row;
      }
    }
    return found;
  }

  @Override
  public Pruning pruning(int position, DataType type) {
    Object bound = type.kind().isNested() ? null : Values.get(value, 0);
    // Bytes that are not UTF-8 would not survive as a string.
    if (bound == null || (bound instanceof String text && text.indexOf('\uFFFD') >= 0)) {
      return value.isNull(0) && field.nullsFirst()
          ? new Pruning.IsNull(position)
          : Pruning.KEEP_ALL;
    }
    CastUnwrapping.Floor floor = CastUnwrapping.floor(bound, type);
    if (floor == null) {
      return Pruning.KEEP_ALL;
    }
    Pruning values =
        new Pruning.Compare(
            position,
            field.descending() ? Pruning.Operator.GREATER_OR_EQUAL : Pruning.Operator.LESS_OR_EQUAL,
            floor.value());
    return field.nullsFirst()
        ? new Pruning.Or(List.of(values, new Pruning.IsNull(position)))
        : values;
  }
}
