package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.system.ColumnFacts;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** {@code CREATE VIEW}. The query is stored as typed, and must bind on the view's branch. */
public record CreateView(Ddl.CreateView syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    ResolvedName place = context.creatable(syntax.name(), syntax.temporary());
    String schema = place.requireSchema();
    if (ExistenceChecks.mayCreate(
        context, place, ViewEntry.class, syntax.replace(), syntax.ifNotExists())) {
      ViewEntry view =
          new ViewEntry(
              schema,
              place.name(),
              context.names().pinned(syntax.query(), place.revision()),
              context.schema(),
              syntax.columns());
      CatalogState state = place.state().with(view);
      // Bind with the view already in the catalog, to detect a view that reads itself.
      checkColumns(
          view,
          context
              .bindStored(view.sql(), view.defaultSchema(), place.revision().withState(state))
              .columns());
      context.transaction().write(place.revision(), state, "CREATE VIEW " + view.displayName());
    }
    return Result.count(0);
  }

  private static void checkColumns(ViewEntry view, List<ResultColumn> columns) {
    if (view.columns().size() > columns.size()) {
      throw SqlState.INVALID_DEFINITION.error(
          "The view %s lists %d columns, and its query has only %d.",
          view.displayName(), view.columns().size(), columns.size());
    }
    Set<String> names = new HashSet<>();
    for (ColumnFacts column : ColumnFacts.ofView(view, columns)) {
      if (!names.add(Names.fold(column.name()))) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "The view %s has two columns named '%s'. Give one an alias.",
            view.displayName(), column.name());
      }
      DataType.checkNesting(column.name(), column.type().nesting());
    }
  }
}
