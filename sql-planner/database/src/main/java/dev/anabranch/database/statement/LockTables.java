package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.rowlock.LockedRows;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.TableEntry;

/** {@code LOCK TABLE}. */
public record LockTables(Syntax.Lock syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    if (!context.transaction().hasSeveralStatements()) {
      throw SqlState.NO_TRANSACTION.error(
          "LOCK TABLE needs a transaction. Switch auto-commit off, or BEGIN one.");
    }
    for (TableName name : syntax.tables()) {
      ResolvedName place = context.writable(name);
      TableEntry table = place.requireTable();
      if (!place.revision().isTemporary()) {
        place.revision().requireVersioned();
        LockedRows.lockTable(
            context.transaction(), place.revision(), table, syntax.mode(), syntax.waiting());
      }
    }
    return Result.count(0);
  }
}
