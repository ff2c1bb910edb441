package dev.anabranch.database.session;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Preparation;
import dev.anabranch.compiler.syntax.StatementKind;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.BatchResult;
import dev.anabranch.database.result.KeyRequest;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One connection's statements of {@code PREPARE}. No rollback undoes one. */
final class NamedStatements {
  private final Session session;
  private final Map<String, Preparation.Prepare> byName = new ConcurrentHashMap<>();

  NamedStatements(Session session) {
    this.session = session;
  }

  Prepared runner(Preparation syntax) {
    return new Runner(syntax);
  }

  private Prepared statementOf(Preparation.Prepare named) {
    List<Prepared> statements = session.prepare(named.sql());
    if (statements.size() != 1 || statements.get(0) instanceof Runner) {
      throw SqlState.SYNTAX_ERROR.error("PREPARE takes one query, or one change of rows.");
    }
    return statements.get(0);
  }

  private Preparation.Prepare require(String name) {
    return Optional.ofNullable(byName.get(Names.fold(name)))
        .orElseThrow(
            () -> SqlState.UNKNOWN_STATEMENT.error("There is no prepared statement '%s'.", name));
  }

  private Result execute(Preparation.Execute call, Cancellation cancellation) {
    Preparation.Prepare named = require(call.name());
    if (call.values().size() != named.count()) {
      throw SqlState.SYNTAX_ERROR.error(
          "'%s' takes %d values, and %d were given.",
          named.name(), named.count(), call.values().size());
    }
    List<@Nullable Object> values = new ArrayList<>();
    if (named.count() > 0) {
      ResultStream row =
          requireNonNull(
              session
                  .prepare("SELECT " + String.join(", ", call.values()))
                  .get(0)
                  .execute(List.of(), cancellation)
                  .rows());
      try (BatchStream batches = row.batches()) {
        List<@Nullable Object> given = requireNonNull(batches.next()).row(0);
        named.numbers().forEach(number -> values.add(given.get(number - 1)));
      }
    }
    return statementOf(named).execute(values, cancellation);
  }

  private final class Runner implements Prepared {
    private final Preparation syntax;

    Runner(Preparation syntax) {
      this.syntax = syntax;
    }

    /** An {@code EXECUTE} may be asked about before the {@code PREPARE} in its script has run. */
    private Optional<Prepared> target() {
      return syntax instanceof Preparation.Execute call
          ? Optional.ofNullable(byName.get(Names.fold(call.name())))
              .map(NamedStatements.this::statementOf)
          : Optional.empty();
    }

    @Override
    public StatementKind kind() {
      return target()
          .map(Prepared::kind)
          .orElse(
              syntax instanceof Preparation.Execute
                  ? StatementKind.RETURNING
                  : StatementKind.UPDATE);
    }

    @Override
    public int parameterCount() {
      return 0;
    }

    @Override
    public List<DataType> parameterTypes() {
      return List.of();
    }

    @Override
    public List<ResultColumn> columns() {
      return target().map(Prepared::columns).orElse(List.of());
    }

    @Override
    public Prepared returning(KeyRequest keys) {
      return this;
    }

    @Override
    public Result execute(List<@Nullable Object> parameters, Cancellation cancellation) {
      if (syntax instanceof Preparation.Execute call) {
        return NamedStatements.this.execute(call, cancellation);
      } else if (syntax instanceof Preparation.Prepare named) {
        statementOf(named).columns();
        if (byName.putIfAbsent(Names.fold(named.name()), named) != null) {
          throw SqlState.DUPLICATE_STATEMENT.error(
              "The statement '%s' is already prepared. Run DEALLOCATE first.", named.name());
        }
      } else if (syntax instanceof Preparation.Deallocate one && one.name() != null) {
        byName.remove(Names.fold(require(one.name()).name()));
      } else {
        byName.clear();
      }
      return Result.count(0);
    }

    @Override
    public BatchResult executeBatch(List<List<@Nullable Object>> rows, Cancellation cancellation) {
      throw notInBatch();
    }
  }

  static AnabranchException notInBatch() {
    return SqlState.NOT_SUPPORTED.error(
        "PREPARE and EXECUTE are not supported in a batch or in EXPLAIN. Use a PreparedStatement.");
  }
}
