package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.parse.Ddl;
import dev.anabranch.compiler.parse.TableName;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import java.util.Optional;

/** {@code DROP SCHEMA}. */
public record DropSchema(Ddl.Drop syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    for (TableName name : syntax.names()) {
      Revision branch = context.writableCatalog(name);
      Optional<SchemaEntry> schema = branch.state().schema(name.simpleName());
      if (schema.isPresent()) {
        drop(context, branch, schema.get());
      } else if (!syntax.ifExists()) {
        throw ResolvedName.unknownSchema(branch, name.simpleName());
      }
    }
    return Result.count(0);
  }

  private void drop(StatementContext context, Revision branch, SchemaEntry schema) {
    CatalogState state = branch.state();
    for (RelationEntry relation : branch.state().relationsIn(schema.name())) {
      if (!syntax.cascade()) {
        throw SqlState.DEPENDENT_OBJECTS.error(
            "The schema '%s' on %s still holds %s. Add CASCADE to drop all that it holds.",
            schema.name(), branch, relation.name());
      }
      state = DropRelation.without(context, branch, state, relation, view -> true);
    }
    context.transaction().write(branch, state.without(schema), "DROP SCHEMA " + schema.name());
  }
}
