package dev.anabranch.database.session;

import dev.anabranch.compiler.syntax.Control;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.transaction.Transactions;

/** {@code BEGIN}, {@code COMMIT}, {@code ROLLBACK} and the savepoint statements. */
record TransactionControl(Control syntax, Transactions transactions)
    implements Command<StatementRun> {
  @Override
  public Result run(StatementRun context) {
    return syntax.accept(new Execution(transactions, context));
  }

  private record Execution(Transactions transactions, StatementRun context)
      implements Control.Visitor<Result> {
    @Override
    public Result visit(Control.Begin begin) {
      if (!transactions.begin()) {
        context.warn("A transaction is already open.");
      }
      context.scope().settings().set(begin.modes(), false);
      return Command.nothingToDo("The transaction has begun");
    }

    @Override
    public Result visit(Control.Commit commit) {
      return transactions
          .commit(
              context.arguments().optionalText(commit.message()),
              context.evaluation().cancellation())
          .map(made -> Command.done("Committed as " + made.hash()))
          .orElseGet(() -> Command.nothingToDo("There was nothing to commit"));
    }

    @Override
    public Result visit(Control.Savepoint savepoint) {
      transactions.setSavepoint(savepoint.name());
      return Command.nothingToDo("The savepoint has been set");
    }

    @Override
    public Result visit(Control.RollbackTo rollback) {
      transactions.rollbackTo(transactions.savepointNamed(rollback.name()));
      return Command.nothingToDo("Rolled back to the savepoint");
    }

    @Override
    public Result visit(Control.Release release) {
      transactions.release(transactions.savepointNamed(release.name()));
      return Command.nothingToDo("The savepoint has been released");
    }

    @Override
    public Result visit(Control.Rollback rollback) {
      transactions.rollback();
      return Command.nothingToDo("Rolled back");
    }
  }
}
