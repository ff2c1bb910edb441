package dev.anabranch.sqllogic.history;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a history has done so far, on any branch of any warehouse. */
final class Past {
  final Map<Commit, String> hashes = new LinkedHashMap<>();
  final Set<Integer> droppedColumns = new HashSet<>();
  final List<Claim> claims = new ArrayList<>();

  /** The tables that were built more than once. The product gives each build an id of its own. */
  final Set<Integer> rebuilt = new HashSet<>();

  /** The first column that each name was added as, by table. */
  final Map<List<Object>, Integer> addedColumns = new HashMap<>();

  /** The table that each name and kind was created as. */
  final Map<List<Object>, Integer> created = new HashMap<>();

  /** The values that the identity column has given out. */
  final Set<Integer> drawn = new HashSet<>();

  /** The table and the column of each update that computed a column from its own value. */
  final List<List<Integer>> computed = new ArrayList<>();

  final Map<String, Integer> tally;
  int lastId = Table.FILLED;

  Past(Map<String, Integer> tally) {
    this.tally = tally;
  }

  /** Whether two sides may have computed it, so that equal results are a lost update. */
  boolean isCounter(int table, int column) {
    return Collections.frequency(computed, List.of(table, column)) > 1;
  }
}
