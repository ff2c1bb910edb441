package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.parse.Ddl;
import dev.anabranch.compiler.parse.TableName;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Loads;

/** {@code TRUNCATE TABLE}. */
public record Truncate(Ddl.Truncate syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    for (TableName name : syntax.tables()) {
      ResolvedName place = context.writable(name);
      VersionedTable table = place.loadTable();
      context.transaction().recordRead(place.revision(), place.key());
      Modification.truncate(table, context);
      if (!table.entry().loads().equals(Loads.NONE)) {
        table.forgetLoads();
        table.declareTruncate();
      }
      context.save(place, table, "TRUNCATE TABLE");
      if (table.mergesAsBag()) {
        // Truncating an empty table may have recorded nothing. It still becomes an overwrite if the
        // transaction then writes rows.
        context
            .transaction()
            .recordDeletion(
                place.revision(), table.entry(), TableRange.WHOLE_TABLE.toOverwriteOf(table), null);
      }
    }
    return Result.count(0);
  }
}
