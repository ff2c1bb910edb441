package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.system.CatalogFacts;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Names;
import java.util.Optional;
import java.util.function.Predicate;

/** {@code DROP INDEX}. An index is known by its name within its table's schema. */
public record DropIndex(Ddl.Drop syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    for (TableName name : syntax.names()) {
      ResolvedName index = place(context, name);
      Optional<TableEntry> holder = tableWith(index);
      if (holder.isPresent()) {
        VersionedTable table = index.revision().catalog().load(holder.get());
        table.alter().dropConstraint(index.name());
        CatalogState state =
            ForeignKeys.withoutBroken(
                holder.get(), index.revision(), table.saveTo(index.state()), syntax.cascade());
        context
            .transaction()
            .write(
                index.revision(),
                state,
                "DROP INDEX %s ON %s".formatted(index.name(), table.entry().displayName()));
      } else if (!syntax.ifExists()) {
        throw SqlState.UNKNOWN_OBJECT.error(
            "There is no index %s on %s. sys.indexes lists them.", index, index.revision());
      }
    }
    return Result.count(0);
  }

  /** A temporary table's index comes first. */
  static ResolvedName place(StatementContext context, TableName name) {
    return context
        .transaction()
        .temporary()
        .filter(own -> name.parts().size() == 1 && name.at() == null)
        .map(own -> new ResolvedName(own, TemporaryCatalog.SCHEMA, name.simpleName()))
        .filter(index -> tableWith(index).isPresent())
        .orElseGet(() -> context.writable(name));
  }

  static Optional<TableEntry> tableWith(ResolvedName index) {
    return tableWith(
        index, found -> CatalogFacts.isIndex(found) && !(found instanceof Constraint.PrimaryKey));
  }

  static Optional<TableEntry> tableWith(ResolvedName index, Predicate<Constraint> kinds) {
    return index.state().entries(TableEntry.class).stream()
        .filter(
            table ->
                Names.same(table.schema(), index.schema())
                    && table.definition().constraint(index.name()).filter(kinds).isPresent())
        .findFirst();
  }
}
