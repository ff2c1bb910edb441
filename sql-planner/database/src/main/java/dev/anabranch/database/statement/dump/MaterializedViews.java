package dev.anabranch.database.statement.dump;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.DumpDdl;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.resolve.NameResolver;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.statement.ddl.CreateTableAs;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.version.ReceivedSql;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** A materialized view is a table that remembers its query. */
final class MaterializedViews {
  private static final String QUERY = ReceivedSql.MATERIALIZED_QUERY;
  private static final String SCHEMA = "materialized-view.default-schema";

  private MaterializedViews() {}

  static Result create(DumpDdl.Materialize syntax, StatementContext context) {
    Ddl.CreateView view = syntax.view();
    Revision revision = context.creatable(view.name(), false).revision();
    Map<String, String> properties =
        new HashMap<>(
            Map.of(
                QUERY, context.names().pinned(view.query(), revision), SCHEMA, context.schema()));
    if (!syntax.withData()) {
      properties.put(NameResolver.UNPOPULATED, "true");
    }
    if (!revision.isOn(context.names().revision((At) null))) {
      throw SqlState.NOT_SUPPORTED.error(
          "Creating a materialized view on another ref is not supported. USE it first.");
    }
    ParsedQuery query = Parser.query(view.query());
    return new CreateTableAs(
            Ddl.CreateTable.as(
                view.name(),
                view.ifNotExists(),
                view.columns(),
                properties,
                query,
                syntax.withData(),
                null),
            query)
        .run(context);
  }

  static void refresh(DumpDdl.Refresh syntax, StatementContext context) {
    ResolvedName place = context.writable(syntax.view());
    VersionedTable table = place.loadTable();
    String query = table.properties().get(QUERY);
    if (query == null) {
      throw SqlState.WRONG_OBJECT_TYPE.error("%s is not a materialized view.", place);
    }
    Plan rows =
        context
            .bindStored(
                query, table.properties().getOrDefault(SCHEMA, place.schema()), place.revision())
            .plan();
    if (rows.columns().size() != table.columns().size()) {
      throw SqlState.INVALID_DEFINITION.error(
          "The query of %s now gives other columns. Drop it, and create it again.", place);
    }
    Modification.truncate(table, context);
    if (syntax.withData()) {
      table.alter().removeProperties(Set.of(NameResolver.UNPOPULATED));
      Modification.insertRows(CreateTableAs.assigned(rows, table), table, context).run();
    } else {
      table.alter().setProperties(Map.of(NameResolver.UNPOPULATED, "true"));
    }
    context.saveRows(place, table, "REFRESH MATERIALIZED VIEW", null);
  }
}
