package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.SchemaMember;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TypeEntry;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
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
    List<SchemaMember> members = new ArrayList<>(state.relationsIn(schema.name()));
    state.sequences().stream()
        .filter(sequence -> Names.same(sequence.schema(), schema.name()))
        .forEach(members::add);
    state.entries(TypeEntry.class).stream()
        .filter(type -> Names.same(type.schema(), schema.name()))
        .forEach(members::add);
    for (SchemaMember member : members) {
      if (!syntax.cascade()) {
        throw SqlState.DEPENDENT_OBJECTS.error(
            "The schema '%s' on %s still holds %s. Add CASCADE to drop all that it holds.",
            schema.name(), branch, member.name());
      }
      state =
          member instanceof RelationEntry relation
              ? DropRelation.without(context, branch, state, relation, view -> true)
              : member instanceof SequenceEntry sequence
                  ? SequenceUses.without(sequence, state, true)
                  : TypeStatement.without((TypeEntry) member, state);
    }
    for (SchemaMember member : members) {
      state =
          member instanceof TableEntry table
              ? DropRelation.withoutRemains(table, branch, state, true)
              : state;
    }
    context.transaction().write(branch, state.without(schema), "DROP SCHEMA " + schema.name());
  }
}
