package dev.anabranch.database.session;

import dev.anabranch.compiler.parse.Control;
import dev.anabranch.database.resolve.Run;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.transaction.Transactions;
import dev.anabranch.storage.error.SqlState;

/** {@code BEGIN}, {@code COMMIT}, {@code ROLLBACK} and the savepoint statements. */
record TransactionControl(Control syntax, Transactions transactions) implements Command {
  @Override
  public Result run(Run run) {
    if (syntax instanceof Control.Begin begin) {
      if (!transactions.begin(begin.serializable())) {
        run.warn("A transaction is already open.");
      }
      return Command.nothingToDo("The transaction has begun");
    } else if (syntax instanceof Control.Commit commit) {
      return transactions
          .commit(run.arguments().optionalText(commit.message()), run.evaluation().cancellation())
          .map(made -> Command.done("Committed as " + made.hash()))
          .orElseGet(() -> Command.nothingToDo("There was nothing to commit"));
    } else if (syntax instanceof Control.Savepoint savepoint) {
      transactions.setSavepoint(savepoint.name());
      return Command.nothingToDo("The savepoint has been set");
    } else if (syntax instanceof Control.RollbackTo rollback) {
      transactions.rollbackTo(transactions.savepointNamed(rollback.name()));
      return Command.nothingToDo("Rolled back to the savepoint");
    } else if (syntax instanceof Control.Release release) {
      transactions.release(transactions.savepointNamed(release.name()));
      return Command.nothingToDo("The savepoint has been released");
    } else if (syntax instanceof Control.Rollback) {
      transactions.rollback();
      return Command.nothingToDo("Rolled back");
    }
    throw SqlState.unexpected(syntax);
  }
}
