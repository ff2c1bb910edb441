package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.Syntax;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.maintenance.Vacuum;
import java.util.Locale;

/** {@code VACUUM CATALOG}: deletes the files that no retained commit uses. */
public record VacuumCatalog(Syntax.Vacuum syntax) implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    if (!syntax.dryRun()) {
      context.beginRefCommand("VACUUM CATALOG");
    }
    Vacuum.Outcome outcome =
        Vacuum.run(
            context.warehouse(),
            syntax.retain(),
            syntax.dryRun(),
            context.evaluation().cancellation());
    String summary =
        String.format(
            Locale.ROOT,
            "%s %d %s of %d bytes",
            syntax.dryRun() ? "Would delete" : "Deleted",
            outcome.files(),
            outcome.files() == 1 ? "file" : "files",
            outcome.bytes());
    return Command.counted(summary, syntax.dryRun() ? 0 : outcome.files());
  }
}
