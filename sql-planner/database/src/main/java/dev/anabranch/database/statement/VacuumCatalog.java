package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.maintenance.Vacuum;
import java.util.List;

/** {@code VACUUM CATALOG}: deletes the files that no retained commit uses. */
public record VacuumCatalog(Syntax.Vacuum syntax) implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    if (!syntax.dryRun()) {
      context.beginRefCommand("VACUUM CATALOG");
    }
    Vacuum vacuum =
        new Vacuum(
            context.warehouse(),
            WritePlans.resources(context),
            context.evaluation().cancellation());
    Vacuum.Outcome outcome =
        syntax.dryRun() ? vacuum.dryRun(syntax.retain()) : vacuum.run(syntax.retain());
    String summary =
        (syntax.dryRun() ? "Would delete " : "Deleted ")
            + (outcome.records() == 0
                ? ""
                : "%s bytes of rows from %s, and "
                    .formatted(outcome.recordBytes(), count(outcome.records(), "log record")))
            + "%s of %s bytes".formatted(count(outcome.files(), "file"), outcome.bytes());
    List<String> expired = outcome.branches();
    if (!expired.isEmpty()) {
      summary +=
          "; %s the expired %s %s"
              .formatted(
                  syntax.dryRun() ? "would drop" : "dropped",
                  expired.size() == 1 ? "branch" : "branches",
                  String.join(", ", expired));
    }
    return Command.counted(summary, syntax.dryRun() ? 0 : outcome.files());
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
