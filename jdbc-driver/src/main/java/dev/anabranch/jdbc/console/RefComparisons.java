package dev.anabranch.jdbc.console;

import static java.util.Objects.requireNonNull;

import dev.anabranch.jdbc.console.SideBySide.Side;
import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.PipeEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.version.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What differs between two refs, and what stands in the way of merging the second into the first.
 */
final class RefComparisons {
  /** Only a table or a view has a schema. */
  record Subject(String kind, @Nullable String schema, String name, boolean keyed) {}

  /** The counts are a table's, and the SQL a view's, a check's or a pipe's. */
  record Change(
      Subject subject,
      String change,
      @Nullable Object added,
      @Nullable Object removed,
      @Nullable Object modified,
      @Nullable String sqlBefore,
      @Nullable String sqlAfter) {}

  record Distance(String from, String to, @Nullable String base, int behind, int ahead) {}

  record Obstacle(String status, String message, @Nullable Subject subject) {}

  /** The objects that differ, by the names that results give them. */
  private record Differing(Map<String, CatalogEntry> before, Map<String, CatalogEntry> after) {
    @Nullable Subject subject(String name, boolean removed) {
      CatalogEntry entry = removed ? before.get(name) : after.getOrDefault(name, before.get(name));
      if (entry instanceof RelationEntry relation) {
        boolean keyed = entry instanceof TableEntry t && t.definition().primaryKey().isPresent();
        return new Subject(entry.noun(), relation.schema(), relation.name(), keyed);
      }
      return entry == null ? null : new Subject(entry.noun(), null, name, false);
    }
  }

  private final Lake lake;

  RefComparisons(Lake lake) {
    this.lake = lake;
  }

  Distance distance(String from, String to) {
    String left = lake.hashOf(from);
    String right = lake.hashOf(to);
    History.Divergence apart =
        lake.history.diverge(
            List.of(lake.history.resolve(left)), List.of(lake.history.resolve(right)));
    return new Distance(
        left,
        right,
        apart.bases().isEmpty() ? null : apart.bases().get(0).hash().hex(),
        apart.leftOnly().size(),
        apart.rightOnly().size());
  }

  List<Change> objects(String from, String to) {
    String left = lake.hashOf(from);
    String right = lake.hashOf(to);
    Differing differing = differing(left, right);
    return lake.query(
        rows -> all(rows, row -> change(row, differing)), "SHOW DIFF ? TO ?", left, right);
  }

  private static Change change(ResultRows row, Differing differing) {
    String name = requireNonNull(row.text(0));
    String change = requireNonNull(row.text(1));
    return new Change(
        requireNonNull(differing.subject(name, change.equals("removed"))),
        change,
        row.value(2),
        row.value(3),
        row.value(4),
        sqlOf(differing.before().get(name)),
        sqlOf(differing.after().get(name)));
  }

  private static @Nullable String sqlOf(@Nullable CatalogEntry entry) {
    if (entry instanceof PipeEntry pipe) {
      return pipe.sql();
    }
    return entry instanceof ViewEntry view
        ? view.sql()
        : entry instanceof CheckEntry check ? check.sql() : null;
  }

  private Differing differing(String from, String to) {
    Differing found = new Differing(new HashMap<>(), new HashMap<>());
    for (var difference : lake.stateAt(from).diff(lake.stateAt(to))) {
      if (difference.before() != null) {
        found.before().put(difference.before().displayName(), difference.before());
      }
      if (difference.after() != null) {
        found.after().put(difference.after().displayName(), difference.after());
      }
    }
    return found;
  }

  /** The conflicts and failing checks of a dry run. */
  List<Obstacle> merge(String target, String source) {
    Differing differing = differing(source, target);
    List<Obstacle> report =
        lake.query(
            rows ->
                all(
                    rows,
                    row ->
                        new Obstacle(
                            requireNonNull(row.text(2)),
                            requireNonNull(row.text(0)),
                            differing.subject("" + row.text(1), false))),
            "MERGE BRANCH DRY RUN ? INTO ?",
            source,
            target);
    return report.stream().skip(1).filter(line -> !line.status().equals("SUCCESS")).toList();
  }

  Grid changedRows(Question asked) {
    String from = lake.hashOf(asked.text("from"));
    String to = lake.hashOf(asked.text("to"));
    TableEntry before = named(lake.stateAt(from), asked);
    TableEntry after = named(lake.stateAt(to), asked);
    if (before == null && after != null) {
      before = lake.stateAt(from).sameTable(after).orElse(null);
    }
    // Field ids mean something only within one table. Otherwise, columns line up by name.
    boolean oneTable = before != null && after != null && before.id().equals(after.id());
    TableColumns columns = TableColumns.of(lake, after == null ? before : after);
    List<Side> sides =
        List.of(
            new Side("from", oneTable ? TableColumns.of(lake, before) : columns),
            new Side("to", columns));
    return lake.query(
        rows ->
            new SideBySide(rows, sides)
                .grid(
                    asked.limit(), kind -> List.of(!kind.equals("added"), !kind.equals("removed"))),
        "SELECT * FROM table_diff(?, ?, ?) LIMIT " + (asked.limit() + 1),
        asked.relation(),
        from,
        to);
  }

  Grid conflictingRows(Question asked) {
    String target = lake.hashOf(asked.text("from"));
    String source = lake.hashOf(asked.text("to"));
    // The function gives all three sides the merged table's columns.
    TableColumns columns = TableColumns.of(lake, named(lake.stateAt(target), asked));
    List<Side> sides =
        List.of(
            new Side("base", columns), new Side("source", columns), new Side("target", columns));
    return lake.query(
        rows ->
            new SideBySide(rows, sides)
                .grid(
                    asked.limit(),
                    kind ->
                        List.of(
                            !kind.startsWith("insert"),
                            !kind.startsWith("delete"),
                            !kind.endsWith("delete"))),
        "SELECT * FROM merge_conflicts(?, ?, ?) LIMIT " + (asked.limit() + 1),
        asked.relation(),
        source,
        target);
  }

  private static @Nullable TableEntry named(CatalogState state, Question asked) {
    RelationEntry found = state.relation(asked.text("schema"), asked.text("name")).orElse(null);
    return found instanceof TableEntry table ? table : null;
  }

  private static <T> List<T> all(ResultRows rows, Function<ResultRows, T> reader) {
    List<T> read = new ArrayList<>();
    while (rows.next()) {
      read.add(reader.apply(rows));
    }
    return read;
  }
}
