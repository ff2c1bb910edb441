package dev.anabranch.jdbc.review;

import static java.util.Objects.requireNonNull;

import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code merge_conflicts} as a grid, which tells the cells in conflict from those that
 * only one side changed.
 */
public final class ConflictGrid {
  private static final String BASE_PREFIX = "base_";

  private final ResultRows result;
  private final int width;
  private final List<String> names;
  private final List<String> key;
  private final Set<String> settled;

  /** {@code settled} names the columns that are generated, or have a merge rule. */
  private ConflictGrid(ResultRows result, List<String> key, Set<String> settled) {
    this.result = result;
    this.width = (result.width() - 1) / 3;
    this.names =
        result.labels().subList(1, 1 + width).stream()
            .map(label -> label.substring(BASE_PREFIX.length()))
            .toList();
    this.key = names.containsAll(key) ? key : List.of();
    this.settled = settled;
  }

  /**
   * The table is named as on the target. There are no rows if it is the definitions that conflict.
   */
  public static Grid of(
      WarehouseReader reader, String target, String source, String schema, String name, int limit) {
    Commit ours = reader.readable(target);
    Commit theirs = reader.readable(source);
    CatalogState home = reader.versions.stateOf(ours);
    Map<String, TableEntry> sides = new LinkedHashMap<>();
    if (home.relation(schema, name).orElse(null) instanceof TableEntry table) {
      TableLineage.counterpart(table, home, reader.versions.stateOf(theirs))
          .ifPresent(other -> sides.put("source", other));
      sides.put("target", table);
    }
    Set<String> settled = new HashSet<>();
    sides.values().forEach(table -> settled.addAll(settledColumns(reader.shapeOf(table))));
    List<String> key =
        sides.values().stream().limit(1).flatMap(table -> reader.keyOf(table).stream()).toList();
    List<Grid.Origin> origins = new ArrayList<>();
    sides.forEach(
        (side, table) -> {
          if (Set.copyOf(reader.keyOf(table)).equals(Set.copyOf(key))) {
            origins.add(
                new Grid.Origin(
                    side,
                    (side.equals("source") ? theirs : ours).hash().hex(),
                    table.schema(),
                    table.name()));
          }
        });
    try {
      return reader.query(
          rows -> new ConflictGrid(rows, key, settled).read(limit, origins),
          "SELECT * FROM merge_conflicts(?, ?, ?) ORDER BY ALL LIMIT " + (limit + 1),
          Names.quote(schema) + "." + Names.quote(name),
          theirs.hash().hex(),
          ours.hash().hex());
    } catch (AnabranchException e) {
      if (e.state() != SqlState.MERGE_CONFLICT) {
        throw e;
      }
      return new Grid(List.of(), List.of(), false, List.of());
    }
  }

  private static Set<String> settledColumns(TableShape shape) {
    Map<String, Integer> ids = new HashMap<>(shape.columnIds());
    ids.values()
        .removeIf(
            id ->
                !shape.definition().merges().containsKey(id)
                    && !shape.definition().generated().containsKey(id));
    return ids.keySet();
  }

  private Grid read(int limit, List<Grid.Origin> origins) {
    Grid.Rows rows = new Grid.Rows();
    while (rows.list().size() < limit && result.next()) {
      rows.add(row());
    }
    Set<Integer> conflicting = new HashSet<>();
    rows.list()
        .forEach(
            row -> row.versions().forEach(version -> conflicting.addAll(version.conflicting())));
    List<Grid.Column> columns =
        IntStream.range(0, width)
            .mapToObj(
                i ->
                    Grid.Column.of(
                            new Field(names.get(i), result.type(1 + i)), key.contains(names.get(i)))
                        .with(null, conflicting.contains(i), 0))
            .toList();
    return new Grid(columns, rows.list(), result.next(), origins).withChangesInSight();
  }

  private Grid.Row row() {
    String kind = requireNonNull(result.text(0));
    boolean inBase = kind.contains("update") || kind.contains("delete");
    List<@Nullable String> base = inBase ? CellText.of(result, 1, width) : List.of();
    String theirs = kind.substring(0, kind.indexOf('/'));
    String ours = kind.substring(kind.indexOf('/') + 1);
    List<@Nullable String> source = side(1, theirs);
    List<@Nullable String> target = side(2, ours);
    List<Integer> bySource = differences(base.isEmpty() ? target : base, source);
    List<Integer> byTarget = differences(base.isEmpty() ? source : base, target);
    List<Integer> conflicting =
        source.isEmpty()
            ? byTarget
            : target.isEmpty()
                ? bySource
                : contested(
                    bySource.stream().filter(byTarget::contains).toList(),
                    differences(source, target));
    List<Grid.Version> versions = new ArrayList<>();
    if (inBase) {
      versions.add(new Grid.Version("base", base, List.of()));
    }
    versions.add(version("source", theirs, source, bySource, conflicting));
    versions.add(version("target", ours, target, byTarget, conflicting));
    return new Grid.Row(kind, versions, keyAt(inBase ? 0 : source.isEmpty() ? 2 : 1));
  }

  private static Grid.Version version(
      String side,
      String action,
      List<@Nullable String> cells,
      List<Integer> marked,
      List<Integer> conflicting) {
    if (!cells.isEmpty()) {
      return new Grid.Version(side, cells, marked, conflicting, null);
    }
    String absence =
        switch (action) {
          case "delete" -> "deleted";
          case "update" -> "deleted or updated";
          default -> "not written";
        };
    return new Grid.Version(side, cells, List.of(), List.of(), absence);
  }

  /** With no key, an update has no values: nothing says which new row it led to. */
  private List<@Nullable String> side(int number, String action) {
    List<@Nullable String> cells = CellText.of(result, 1 + number * width, width);
    return action.equals("insert") || cells.stream().anyMatch(Objects::nonNull) ? cells : List.of();
  }

  /**
   * If no cell was plainly set to two values, the conflict is a lost update, or one that a rule
   * could not settle.
   */
  private List<Integer> contested(List<Integer> changedByBoth, List<Integer> unequal) {
    List<Integer> plain =
        changedByBoth.stream()
            .filter(i -> unequal.contains(i) && !settled.contains(names.get(i)))
            .toList();
    return plain.isEmpty()
        ? changedByBoth.stream().filter(i -> unequal.contains(i) || result.isNumber(1 + i)).toList()
        : plain;
  }

  private List<Integer> differences(List<@Nullable String> one, List<@Nullable String> other) {
    return one.isEmpty() || other.isEmpty()
        ? List.of()
        : IntStream.range(0, width)
            .filter(i -> !Objects.equals(one.get(i), other.get(i)))
            .boxed()
            .toList();
  }

  private Map<String, String> keyAt(int side) {
    Map<String, String> values = new HashMap<>();
    for (String name : key) {
      String text = result.text(1 + side * width + names.indexOf(name));
      if (text == null) {
        return Map.of();
      }
      values.put(name, text);
    }
    return values;
  }
}
