package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.maintenance.CatalogCheck;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * {@code CHECK CATALOG}: verifies every file of one commit or, with no {@code AT}, of all retained
 * commits.
 */
public record CheckCatalog(@Nullable At at) implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    CatalogCheck.Outcome outcome =
        CatalogCheck.run(
            context.warehouse(),
            at == null ? null : context.names().revision(at).commit(),
            context.memory(),
            context.evaluation().cancellation());
    return Command.nothingToDo(
        String.format(
            Locale.ROOT,
            "All is sound. Commits: %d. Data and delete files: %d, of %d bytes",
            outcome.commits(),
            outcome.dataFiles(),
            outcome.bytes()));
  }
}
