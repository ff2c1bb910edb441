package dev.anabranch.sqllogic.history;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The values that are not null, by column id. A column that is added later changes no row. */
record Row(Map<Integer, Integer> cells) {
  static final Row EMPTY = new Row(Map.of());

  Integer get(int column) {
    return cells.get(column);
  }

  Row with(int column, Integer value) {
    Map<Integer, Integer> changed = new HashMap<>(cells);
    changed.compute(column, (id, old) -> value);
    return new Row(changed);
  }

  /** The row in a table of these columns. */
  Row in(Set<Integer> columns) {
    Map<Integer, Integer> kept = new HashMap<>(cells);
    kept.putIfAbsent(Table.FILLED, Table.DEFAULT);
    kept.keySet().retainAll(columns);
    return new Row(kept);
  }
}
