package dev.anabranch.database.modify.direct;

import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.engine.function.operator.InList;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Vector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values of unique keys that some executions gave to rows, and that are checked only after the
 * last of them. That finds the same duplicates as a check after each would, provided that no row
 * gives up a claimed value in between.
 */
final class ClaimedKeys {
  private final List<UniqueKey> keys;
  private final Map<UniqueKey, Set<Object>> claims = new HashMap<>();

  ClaimedKeys(List<UniqueKey> keys) {
    this.keys = keys;
  }

  /** Whether replacing some rows, or deleting them if {@code after} is null, gives up a claim. */
  boolean isReleasedBy(Vector[] before, Vector @Nullable [] after, int count) {
    if (claims.isEmpty()) {
      return false;
    }
    for (Map.Entry<UniqueKey, Set<Object>> claimed : claims.entrySet()) {
      UniqueKey key = claimed.getKey();
      for (int row = 0; row < count; row++) {
        if ((after == null || differs(key, before, after, row))
            && claimed.getValue().contains(valueOf(key, before, row))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Notes the values that differ from those of the rows that these replace. */
  void claimChanged(Vector[] before, Batch after) {
    for (UniqueKey key : keys) {
      for (int row = 0; row < after.size(); row++) {
        if (differs(key, before, after.columns(), row)) {
          claim(key, after.columns(), row);
        }
      }
    }
  }

  /** Notes the values of a new row, but for the keys in which they are known to be free. */
  void claimNew(Batch row, List<List<Integer>> free) {
    for (UniqueKey key : keys) {
      if (!free.contains(key.positions())) {
        claim(key, row.columns(), 0);
      }
    }
  }

  private void claim(UniqueKey key, Vector[] columns, int row) {
    claims.computeIfAbsent(key, first -> new HashSet<>()).add(valueOf(key, columns, row));
  }

  /** The keys that need a check, in the table's order. */
  List<UniqueKey> toCheck() {
    return claims.isEmpty() ? List.of() : keys.stream().filter(claims::containsKey).toList();
  }

  private static boolean differs(UniqueKey key, Vector[] before, Vector[] after, int row) {
    for (int position : key.positions()) {
      if (before[position] != after[position]
          && Ordering.compare(before[position], row, after[position].flat(), row) != 0) {
        return true;
      }
    }
    return false;
  }

  /** A hash stands for the value: two that collide only bring a check forward. */
  private static Object valueOf(UniqueKey key, Vector[] columns, int row) {
    long hash = 0;
    for (int position : key.positions()) {
      hash = hash * 0x9E3779B97F4A7C15L + InList.hash(columns[position].flat(), row);
    }
    return hash;
  }
}
