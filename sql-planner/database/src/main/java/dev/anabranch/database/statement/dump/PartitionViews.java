package dev.anabranch.database.statement.dump;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.DumpDdl;
import dev.anabranch.database.context.PartitionBounds;
import dev.anabranch.database.context.RowWatch;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.statement.ddl.CreateTableAs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Partitions as PostgreSQL has them. One table holds all the rows, and each partition is a view of
 * it that takes inserts.
 */
final class PartitionViews {
  private PartitionViews() {}

  static void add(DumpDdl.AddPartition syntax, StatementContext context) {
    ResolvedName parent = context.writable(syntax.parent());
    VersionedTable table = parent.loadTable();
    String key = table.properties().get(DumpDdl.PARTITION_KEY);
    if (key == null) {
      throw SqlState.INVALID_DEFINITION.error(
          "%s was not created with PARTITION BY RANGE, LIST or HASH.", parent);
    }
    ResolvedName place =
        syntax.exists()
            ? context.writable(syntax.partition())
            : context.creatable(syntax.partition(), false);

    if (!place.revision().isOn(parent.revision()) || place.key().equals(parent.key())) {
      throw SqlState.INVALID_DEFINITION.error(
          "A partition is another table on the branch of %s.", parent);
    } else if (!syntax.exists() && place.relation().isPresent()) {
      throw place.taken(place.requireRelation());
    }
    String condition = condition(key, syntax.bounds());
    String sql =
        "SELECT * FROM "
            + Parser.pathText(List.of(parent.schema(), parent.name()))
            + (condition.isEmpty() ? "" : " WHERE " + condition);
    context.bindStored(sql, parent.schema(), parent.revision());
    ViewEntry view =
        new ViewEntry(
            place.requireSchema(),
            place.name(),
            sql,
            parent.schema(),
            List.of(),
            new ViewEntry.Partition(
                parent.schema(),
                parent.name(),
                condition.isEmpty() ? null : condition,
                syntax.bounds().isDefault()),
            null);
    CatalogState state =
        syntax.exists()
            ? moveRows(place, table, PartitionBounds.of(view, parent.state()), context)
                .without(place.requireTable())
            : parent.state();
    context
        .transaction()
        .write(parent.revision(), state.with(view), "ATTACH PARTITION " + view.displayName());
  }

  private static CatalogState moveRows(
      ResolvedName partition,
      VersionedTable parent,
      @Nullable PartitionBounds bounds,
      StatementContext context) {
    if (partition.loadTable().columns().size() != parent.columns().size()) {
      throw SqlState.TYPE_MISMATCH.error(
          "%s must have the columns of %s, and no others.", partition, parent.name());
    } else if (!partition.state().referringTo(partition.requireTable()).isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "Attaching %s, which foreign keys refer to, is not supported.", partition);
    }
    String columns =
        parent.columns().stream().map(column -> Names.quote(column.name())).collect(joining(", "));
    Plan rows =
        context
            .bindStored(
                "SELECT " + columns + " FROM " + Names.quote(partition.name()),
                partition.schema(),
                partition.revision())
            .plan();
    context.watch(parent, new RowWatch(List.of(), false, null, bounds));
    Modification.insertRows(CreateTableAs.assigned(rows, parent), parent, context).run();
    return parent.saveTo(partition.state());
  }

  /** Empty where the bounds alone do not say which rows are meant. */
  private static String condition(String key, DumpDdl.Bounds bounds) {
    if (!bounds.values().isEmpty()) {
      return bounds.values().stream()
          .map(value -> "(" + key + ") " + (Names.same(value, "null") ? "IS NULL" : "= " + value))
          .collect(joining(" OR "));
    }
    List<String> tests = new ArrayList<>();
    for (List<String> end : List.of(bounds.from(), bounds.to())) {
      boolean open = end.stream().anyMatch(value -> value.matches("(?i)minvalue|maxvalue"));
      if (end.isEmpty() || (open && end.size() > 1)) {
        return "";
      }
      tests.add(
          "("
              + key
              + ") "
              + (open
                  ? "IS NOT NULL"
                  : (tests.isEmpty() ? ">= (" : "< (") + String.join(", ", end) + ")"));
    }
    return String.join(" AND ", tests);
  }
}
