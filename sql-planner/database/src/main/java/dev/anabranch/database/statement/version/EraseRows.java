package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.erase.Erasure;
import dev.anabranch.database.erase.ErasureReport;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.maintenance.TablePurge;
import java.util.List;

/** {@code ERASE FROM}: removes rows from every branch and tag, and from every file. */
public record EraseRows(Versioning.Erase syntax) implements Statement<MaintenanceContext> {
  @Override
  public List<ResultColumn> describe(MaintenanceContext context) {
    // Binding the condition gives its parameters their types.
    Erasure unused = bind(context);
    return ErasureReport.FIELDS.stream().map(ResultColumn::of).toList();
  }

  @Override
  public Result run(MaintenanceContext context) {
    if (syntax.dryRun()) {
      context.leaveSnapshot("ERASE");
      return bind(context).run();
    }
    context.beginRefCommand("ERASE");
    Result answer = bind(context).run();
    // What the transaction has seen so far has expired.
    context.leaveSnapshot("ERASE");
    return answer;
  }

  private Erasure bind(MaintenanceContext context) {
    ResolvedName place = context.names().locate(syntax.table());
    if (!place.revision().isVersioned()) {
      throw SqlState.NOT_SUPPORTED.error(
          "ERASE is not supported for %s, which is not one of the warehouse's versioned tables. Use DELETE.",
          place);
    }
    if (!context.versions().keepsReflog()) {
      throw SqlState.NOT_SUPPORTED.error(
          "ERASE is not supported on Nessie, whose other clients would go on reading the old files.");
    }
    VersionedTable table = place.loadTable();
    if (!TablePurge.canWrite(table)) {
      throw SqlState.NOT_SUPPORTED.error(
          "ERASE is not supported for %s, which has a format of Iceberg that the driver does not write.",
          place);
    }
    return new Erasure(syntax, table, place.state(), context.warehouse(), context);
  }
}
