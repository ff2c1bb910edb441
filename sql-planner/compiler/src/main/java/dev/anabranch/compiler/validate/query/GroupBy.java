package dev.anabranch.compiler.validate.query;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * A {@code GROUP BY} clause, expanded into grouping sets.
 *
 * @param sets positions in {@code keys}; none if the query has no such clause
 * @param distinct whether duplicate sets are removed
 */
public record GroupBy(List<SqlNode> keys, List<Set<Integer>> sets, boolean distinct) {
  static final GroupBy NONE = new GroupBy(List.of(), List.of(), false);

  private static final int MAX_SETS = 4096;

  static GroupBy of(List<SqlNode> elements) {
    List<SqlNode> keys = new ArrayList<>();
    boolean distinct =
        elements.stream().anyMatch(element -> element.getKind() == SqlKind.GROUP_BY_DISTINCT);
    return new GroupBy(keys, product(elements, keys), distinct);
  }

  private static List<Set<Integer>> product(List<SqlNode> elements, List<SqlNode> keys) {
    List<Set<Integer>> sets = List.of(Set.of());
    for (SqlNode element : elements) {
      sets = cross(sets, sets(element, keys));
    }
    return sets;
  }

  private static List<Set<Integer>> cross(List<Set<Integer>> left, List<Set<Integer>> right) {
    Cancellation.current().check();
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

  private static List<Set<Integer>> sets(SqlNode element, List<SqlNode> keys) {
    if (element instanceof SqlNodeList empty) {
      return product(empty, keys);
    }
    List<SqlNode> parts = element instanceof SqlCall call ? call.getOperandList() : List.of();
    List<Set<Integer>> sets = new ArrayList<>();
    switch (element.getKind()) {
      case ROW, GROUP_BY_DISTINCT -> sets.addAll(product(parts, keys));
      case GROUPING_SETS -> parts.forEach(part -> sets.addAll(sets(part, keys)));
      case ROLLUP -> {
        sets.add(Set.of());
        parts.forEach(part -> sets.addAll(0, cross(sets.subList(0, 1), sets(part, keys))));
      }
      case CUBE -> {
        List<Set<Integer>> cube = List.of(Set.of());
        for (SqlNode part : parts) {
          cube = cross(cube, List.of(sets(part, keys).get(0), Set.of()));
        }
        return cube;
      }
      default -> {
        sets.add(Set.of(keys.size()));
        keys.add(element);
      }
    }
    requireFew(sets.size());
    return sets;
  }
}
