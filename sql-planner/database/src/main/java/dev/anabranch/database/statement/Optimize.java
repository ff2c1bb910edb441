package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.modify.Compactor;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.Locale;

/** {@code OPTIMIZE TABLE}: compacts a table's files. */
public record Optimize(TableName name) implements Command<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    ResolvedName place = context.compactable(name);
    VersionedTable table = place.loadTable();
    TableEntry before = table.entry();
    Compactor.Outcome outcome = Compactor.optimize(table, context);
    context.save(place, table, "OPTIMIZE TABLE");
    if (table.entry().equals(before)) {
      return Command.nothingToDo("The files of %s are already tidy".formatted(table.name()));
    }
    if (outcome.equals(new Compactor.Outcome(0, 0, 0))) {
      return Command.done("The files of %s are now tidy".formatted(table.name()));
    }
    return Command.done(
        String.format(
            Locale.ROOT,
            "Rewrote %d data files of %s as %d, and removed %d delete files",
            outcome.rewrittenFiles(),
            table.name(),
            outcome.newFiles(),
            outcome.removedDeleteFiles()));
  }
}
