package dev.anabranch.planner.statement.ddl;

import dev.anabranch.planner.modify.Modification;
import dev.anabranch.planner.parse.Ddl;
import dev.anabranch.planner.parse.TableName;
import dev.anabranch.planner.range.TableRange;
import dev.anabranch.planner.resolve.Place;
import dev.anabranch.planner.resolve.Run;
import dev.anabranch.planner.result.Result;
import dev.anabranch.planner.statement.Statement;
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
