package dev.anabranch.jdbc.console;

import dev.anabranch.jdbc.tool.ResultRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of {@code table_diff} or {@code merge_conflicts} into a grid. Such a row has a
 * kind and then each side's prefixed columns; the grid stacks the sides under one header.
 */
final class SideBySide {
  private static final int ABSENT = -1;

  /** One version of the table. Its columns in the result start with {@code name_}. */
  record Side(String name, TableColumns columns) {}

  private final ResultRows rows;
  private final List<Side> sides;
  private final List<String> labels;

  /** For each column of the grid, its index in the result for each side. */
  private final List<int[]> places;

  SideBySide(ResultRows rows, List<Side> sides) {
    this.rows = rows;
    this.sides = sides;
    this.labels = rows.labels();
    Map<Object, int[]> byIdentity = new LinkedHashMap<>();
    for (int side = sides.size() - 1; side >= 0; side--) {
      for (int i = 1; i < labels.size(); i++) {
        if (labels.get(i).startsWith(sides.get(side).name() + "_")) {
          Integer id = sides.get(side).columns().ids().get(nameOf(side, i));
          byIdentity.computeIfAbsent(id == null ? nameOf(side, i) : id, key -> absent())[side] = i;
        }
      }
    }
    this.places = List.copyOf(byIdentity.values());
  }

  private int[] absent() {
    int[] none = new int[sides.size()];
    Arrays.fill(none, ABSENT);
    return none;
  }

  private String nameOf(int side, int index) {
    return labels.get(index).substring(sides.get(side).name().length() + 1);
  }

  /** {@code present} says, for a kind of row, which sides have it. */
  Grid grid(int limit, Function<String, List<Boolean>> present) {
    List<Grid.Row> shown = new ArrayList<>();
    while (shown.size() < limit && rows.next()) {
      String kind = Objects.requireNonNull(rows.text(0));
      shown.add(new Grid.Row(kind, versions(present.apply(kind))));
    }
    return new Grid(places.stream().map(this::column).toList(), shown, rows.next());
  }

  private Grid.Column column(int[] place) {
    int last = place.length - 1;
    while (place[last] == ABSENT) {
      last--;
    }
    String name = nameOf(last, place[last]);
    String note = null;
    if (place[0] == ABSENT) {
      note = "added";
    } else if (last < place.length - 1) {
      note = "dropped";
    } else if (place[0] != ABSENT && !nameOf(0, place[0]).equals(name)) {
      note = "was " + nameOf(0, place[0]);
    } else if (place[0] != ABSENT && !rows.type(place[0]).equals(rows.type(place[last]))) {
      note = "was " + rows.type(place[0]);
    }
    return Grid.column(rows, place[last], name, sides.get(last).columns().isKey(name), note);
  }

  /**
   * A version of the row for each side. A cell is marked if it differs from the first side that has
   * the row. That side is itself compared with the last, unless it is a merge's base.
   */
  private List<Grid.Version> versions(List<Boolean> present) {
    List<Integer> having = IntStream.range(0, sides.size()).filter(present::get).boxed().toList();
    List<Grid.Version> versions = new ArrayList<>();
    for (int side = 0; side < sides.size(); side++) {
      List<@Nullable String> cells = new ArrayList<>();
      List<Integer> marked = new ArrayList<>();
      int other = side == having.get(0) ? having.get(having.size() - 1) : having.get(0);
      boolean isBase = side == 0 && sides.size() > 2;
      for (int column = 0; present.get(side) && column < places.size(); column++) {
        int[] place = places.get(column);
        cells.add(text(place[side]));
        boolean dropped = place[Math.max(side, other)] == ABSENT;
        if (!isBase && !dropped && !Objects.equals(text(place[side]), text(place[other]))) {
          marked.add(column);
        }
      }
      versions.add(new Grid.Version(sides.get(side).name(), cells, marked));
    }
    return versions;
  }

  private @Nullable String text(int place) {
    return place == ABSENT ? null : rows.text(place);
  }
}
