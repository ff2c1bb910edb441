package dev.anabranch.database.session;

import dev.anabranch.compiler.parse.Parsed;
import dev.anabranch.compiler.syntax.Configuration;
import dev.anabranch.compiler.syntax.Control;
import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.statement.PlanCache;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parsed statement, and what any of a database's connections has planned for it. */
final class SharedStatement {
  private final Parsed parsed;
  private final PlanCache<List<DataType>> parameterTypes = new PlanCache<>();
  private @Nullable Statement<? super StatementRun> planned;

  SharedStatement(Parsed parsed) {
    this.parsed = parsed;
  }

  Parsed parsed() {
    return parsed;
  }

  /** Others are rare, and those that load or export may hold credentials. */
  boolean isWorthKeeping() {
    return hasPlans()
        || parsed.syntax() instanceof Control
        || parsed.syntax() instanceof Configuration.SetTransaction
        || parsed.syntax() instanceof Versioning;
  }

  private boolean hasPlans() {
    return parsed.syntax() instanceof Syntax.Query || change() != null;
  }

  private @Nullable Dml change() {
    return parsed.syntax() instanceof Syntax.Returning returning
        ? returning.change()
        : parsed.syntax() instanceof Dml dml ? dml : null;
  }

  /** The class that runs it. One that has plans is the same for all sessions. */
  Statement<? super StatementRun> runner(Statements ofSession) {
    if (!hasPlans()) {
      return parsed.syntax().accept(ofSession);
    }
    synchronized (this) {
      if (planned == null) {
        planned = parsed.syntax().accept(ofSession);
      }
      return planned;
    }
  }

  /** A {@code java.sql.Timestamp} needs them at each execution, so they are kept as a plan is. */
  List<DataType> parameterTypes(Statement<? super StatementRun> runner, StatementRun run) {
    Function<StatementRun, List<DataType>> infer =
        context -> {
          runner.describe(context);
          return context.binder().parameterTypes(parsed.parameterCount());
        };
    if (!hasPlans()) {
      return infer.apply(run);
    }
    Dml change = change();
    VersionedTable target = change == null ? null : run.names().locate(change.table()).loadTable();
    return parameterTypes.get(run, target, planning -> infer.apply((StatementRun) planning)).plan();
  }
}
