package dev.anabranch.planner.translate;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.planner.translate.expression.Expressions;
import dev.anabranch.planner.translate.scope.FromNames;
import dev.anabranch.planner.translate.scope.Grouping;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;

/** Expands a {@code GROUP BY} clause into keys and sets of keys. */
final class GroupBy {
  private static final int MAX_SETS = 4096;

  private final SelectList list;
  private final Grouping grouping;
  private final Scope scope;
  private final Map<Integer, Integer> keysOfItems = new HashMap<>();

  private GroupBy(SelectList list, Grouping grouping) {
    this.list = list;
    this.grouping = grouping;
    this.scope = grouping.input().in("GROUP BY").with(list);
  }

  /** Returns the keys of the select list's items that the clause names or numbers, by position. */
  static Map<Integer, Column> bind(SqlSelect select, SelectList list, Grouping grouping) {
    List<SqlNode> elements = select.getGroup();
    if (elements == null) {
      if (select.getHaving() != null) {
        grouping.groupBy(List.of(Set.of()));
      }
      return Map.of();
    }
    GroupBy clause = new GroupBy(list, grouping);
    grouping.groupBy(elements.isEmpty() ? clause.allPlainItems() : clause.product(elements));
    Map<Integer, Column> keys = new HashMap<>();
    clause.keysOfItems.forEach((item, key) -> keys.put(item, grouping.key(key)));
    return keys;
  }

  /** {@code GROUP BY ALL}: every item that reads a column and has no aggregate or window. */
  private List<Set<Integer>> allPlainItems() {
    Set<Integer> keys = new HashSet<>();
    for (int item = 0; item < list.size(); item++) {
      if (list.isPlain(item)) {
        keys.add(itemKey(item));
      }
    }
    return List.of(keys);
  }

  private List<Set<Integer>> product(List<SqlNode> elements) {
    List<Set<Integer>> sets = List.of(Set.of());
    for (SqlNode element : elements) {
      sets = product(sets, sets(element));
    }
    return sets;
  }

  private static List<Set<Integer>> product(List<Set<Integer>> left, List<Set<Integer>> right) {
    requireFew((long) left.size() * right.size());
    List<Set<Integer>> sets = new ArrayList<>();
    for (Set<Integer> first : left) {
      for (Set<Integer> second : right) {
        Set<Integer> both = new TreeSet<>(first);
        both.addAll(second);
        sets.add(both);
      }
    }
    return sets;
  }

  private static void requireFew(long sets) {
    if (sets > MAX_SETS) {
      throw SqlState.TOO_COMPLEX.error("GROUP BY may have at most %d grouping sets.", MAX_SETS);
    }
  }

  private List<Set<Integer>> sets(SqlNode element) {
    if (element instanceof SqlNodeList empty) {
      return product(empty);
    }
    List<SqlNode> parts = element instanceof SqlCall call ? call.getOperandList() : List.of();
    List<Set<Integer>> sets = new ArrayList<>();
    switch (element.getKind()) {
      case ROW -> sets.addAll(product(parts));
      case GROUP_BY_DISTINCT -> sets.addAll(new LinkedHashSet<>(product(parts)));
      case GROUPING_SETS -> parts.forEach(part -> sets.addAll(sets(part)));
      case ROLLUP -> {
        sets.add(Set.of());
        parts.forEach(part -> sets.addAll(0, product(sets.subList(0, 1), sets(part))));
      }
      case CUBE -> {
        List<Set<Integer>> cube = List.of(Set.of());
        for (SqlNode part : parts) {
          cube = product(cube, List.of(sets(part).get(0), Set.of()));
        }
        return cube;
      }
      default -> sets.add(Set.of(key(element)));
    }
    requireFew(sets.size());
    return sets;
  }

  /** A column of the input wins over an alias of the select list. */
  private int key(SqlNode node) {
    int item = SelectList.ordinal(node, list.size(), "GROUP BY");
    if (node instanceof SqlIdentifier name
        && name.isSimple()
        && FromNames.find(scope.names().columns(), name.getSimple()) == null) {
      item = list.positionOf(name.getSimple());
    }
    return item < 0 ? grouping.addKey(Expressions.bind(node, scope)) : itemKey(item);
  }

  private int itemKey(int item) {
    return keysOfItems.computeIfAbsent(
        item, position -> grouping.addKey(list.bind(position, scope)));
  }
}
