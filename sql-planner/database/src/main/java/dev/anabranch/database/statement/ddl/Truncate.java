package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.parse.Ddl;
import dev.anabranch.compiler.parse.TableName;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.database.resolve.Place;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Loads;

/** {@code TRUNCATE TABLE}. */
public record Truncate(Ddl.Truncate syntax) implements Statement {
  @Override
  public Result run(Run run) {
    for (TableName name : syntax.tables()) {
      Place place = run.writable(name);
      VersionedTable table = run.load(place);
      Modification.truncate(table, run);
      if (!table.entry().loads().equals(Loads.NONE)) {
        table.forgetLoads();
        table.declareTruncate();
      }
      run.save(place, table, "TRUNCATE TABLE");
      if (table.mergesAsBag()) {
        // If it was empty and nothing was saved, it is the rows to come that make this an
        // overwrite.
        run.transaction()
            .noteDeletion(
                place.revision(), table.entry(), TableRange.WHOLE_TABLE.toOverwriteOf(table), null);
      }
    }
    return Result.count(0);
  }
}
