package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.parse.Ddl;
import dev.anabranch.compiler.parse.TableName;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Names;
import java.util.Optional;

/** {@code DROP INDEX}. An index is known by its name within its table's schema. */
public record DropIndex(Ddl.Drop syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    for (TableName name : syntax.names()) {
      ResolvedName index = context.writable(name);
      Optional<TableEntry> holder = tableWith(index);
      if (holder.isPresent()) {
        VersionedTable table = index.revision().catalog().load(holder.get());
        table.alter().dropConstraint(index.name());
        context.save(index, table, "DROP INDEX " + index.name() + " ON");
      } else if (!syntax.ifExists()) {
        throw SqlState.UNKNOWN_OBJECT.error(
            "There is no index %s on %s. sys.indexes lists them.", index, index.revision());
      }
    }
    return Result.count(0);
  }

  static Optional<TableEntry> tableWith(ResolvedName index) {
    return index.state().entries(TableEntry.class).stream()
        .filter(table -> Names.same(table.schema(), index.schema()))
        .filter(
            table ->
                table
                    .definition()
                    .constraint(index.name())
                    .filter(
                        found ->
                            found instanceof Constraint.Index || found instanceof Constraint.Unique)
                    .isPresent())
        .findFirst();
  }
}
