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

/** Compares two refs: their diff, how far they have diverged, and what would block a merge. */
final class RefComparisons {
  /** The object that a change or a conflict is about. Only a table or a view has a schema. */
  record Subject(String kind, @Nullable String schema, String name, boolean keyed) {}

  /**
   * One changed object. The row counts are set for a table, and the SQL for a view, a check or a
   * pipe.
   */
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

  /** The two versions of each object that differs, by display name. */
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

  private final WarehouseReader reader;

  RefComparisons(WarehouseReader reader) {
    this.reader = reader;
  }

  Distance distance(String from, String to) {
    String left = reader.hashOf(from);
    String right = reader.hashOf(to);
    History.Divergence apart =
        reader.history.diverge(
            List.of(reader.history.resolve(left)), List.of(reader.history.resolve(right)));
    return new Distance(
        left,
        right,
        apart.bases().isEmpty() ? null : apart.bases().get(0).hash().hex(),
        apart.leftOnly().size(),
        apart.rightOnly().size());
  }

  List<Change> objects(String from, String to) {
    String left = reader.hashOf(from);
    String right = reader.hashOf(to);
    Differing differing = differing(left, right);
    return reader.query(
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
    for (var difference : reader.stateAt(from).diff(reader.stateAt(to))) {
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
        reader.query(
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

  Grid changedRows(RequestParameters request) {
    String from = reader.hashOf(request.text("from"));
    String to = reader.hashOf(request.text("to"));
    TableEntry before = named(reader.stateAt(from), request);
    TableEntry after = named(reader.stateAt(to), request);
    if (before == null && after != null) {
      before = reader.stateAt(from).sameTable(after).orElse(null);
    }
    // Field ids mean something only within one table. Otherwise, columns line up by name.
    boolean oneTable = before != null && after != null && before.id().equals(after.id());
    TableColumns columns = TableColumns.of(reader, after == null ? before : after);
    List<Side> sides =
        List.of(
            new Side("from", oneTable ? TableColumns.of(reader, before) : columns),
            new Side("to", columns));
    return reader.query(
        rows ->
            new SideBySide(rows, sides)
                .grid(
                    request.limit(),
                    kind -> List.of(!kind.equals("added"), !kind.equals("removed"))),
        "SELECT * FROM table_diff(?, ?, ?) LIMIT " + (request.limit() + 1),
        request.relation(),
        from,
        to);
  }

  Grid conflictingRows(RequestParameters request) {
    String target = reader.hashOf(request.text("from"));
    String source = reader.hashOf(request.text("to"));
    // The function gives all three sides the merged table's columns.
    TableColumns columns = TableColumns.of(reader, named(reader.stateAt(target), request));
    List<Side> sides =
        List.of(
            new Side("base", columns), new Side("source", columns), new Side("target", columns));
    return reader.query(
        rows ->
            new SideBySide(rows, sides)
                .grid(
                    request.limit(),
                    kind ->
                        List.of(
                            !kind.startsWith("insert"),
                            !kind.startsWith("delete"),
                            !kind.endsWith("delete"))),
        "SELECT * FROM merge_conflicts(?, ?, ?) LIMIT " + (request.limit() + 1),
        request.relation(),
        source,
        target);
  }

  private static @Nullable TableEntry named(CatalogState state, RequestParameters request) {
    RelationEntry found = state.relation(request.text("schema"), request.text("name")).orElse(null);
    return found instanceof TableEntry table ? table : null;
  }

  private static <T> List<T> all(ResultRows rows, Function<ResultRows, T> mapper) {
    List<T> read = new ArrayList<>();
    while (rows.next()) {
      read.add(mapper.apply(rows));
    }
    return read;
  }
}
