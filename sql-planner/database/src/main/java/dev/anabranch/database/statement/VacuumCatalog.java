package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.Syntax;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.maintenance.Vacuum;
import java.util.Locale;

/** {@code VACUUM CATALOG}: frees the space of what has not been on any ref for a while. */
public record VacuumCatalog(Syntax.Vacuum syntax) implements Command {
  @Override
  public Result run(Run run) {
    if (!syntax.dryRun()) {
      run.beginRefCommand("VACUUM CATALOG");
    }
    Vacuum.Outcome outcome =
        Vacuum.run(
            run.warehouse(), syntax.retain(), syntax.dryRun(), run.evaluation().cancellation());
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
