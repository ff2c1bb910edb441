package dev.anabranch.jdbc.connection;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.session.Prepared;
import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.jdbc.call.SqlErrors;
import dev.anabranch.jdbc.connection.Execution.Step;
import dev.anabranch.jdbc.result.ColumnsMetaData;
import dev.anabranch.jdbc.value.JdbcType;
import dev.anabranch.jdbc.value.Parameters;
import dev.anabranch.jdbc.value.TypedParameters;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement. Its SQL may hold several statements, with parameters numbered across all of
 * them.
 */
public final class AnabranchPreparedStatement extends AnabranchStatement
    implements ParameterSetters {
  private static final Object UNSET = new Object();

  private final List<Prepared> statements;
  private final TypedParameters typed;
  private final @Nullable Object[] values;
  private List<List<@Nullable Object>> rows = new ArrayList<>();

  AnabranchPreparedStatement(AnabranchConnection connection, List<Prepared> statements) {
    super(connection);
    this.statements = statements;
    this.typed = new TypedParameters(connection.settings().timeZone());
    int parameters = 0;
    for (Prepared statement : statements) {
      parameters += statement.parameterCount();
    }
    this.values = new Object[parameters];
    Arrays.fill(values, UNSET);
  }

  @Override
  List<Step> parse(String sql) throws SQLException {
    throw hasItsOwnSql();
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    throw hasItsOwnSql();
  }

  private static SQLException hasItsOwnSql() {
    return SqlErrors.of(
        SqlState.WRONG_OBJECT_TYPE, "A PreparedStatement takes no other SQL. Use a Statement.");
  }

  @Override
  public void bind(int parameter, @Nullable Object value) throws SQLException {
    checkOpen();
    SqlErrors.checkIndex(parameter, values.length, "parameter");
    values[parameter - 1] = value;
  }

  @Override
  public void bindAs(
      int parameter, @Nullable Object value, int type, @Nullable Integer scaleOrLength)
      throws SQLException {
    JdbcCalls.run(() -> bind(parameter, typed.convert(value, type, scaleOrLength)));
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    Arrays.fill(values, UNSET);
  }

  private List<@Nullable Object> currentRow() throws SQLException {
    checkOpen();
    for (int i = 0; i < values.length; i++) {
      if (values[i] == UNSET) {
        throw SqlErrors.of(SqlState.MISSING_PARAMETER, "Parameter %d has no value.", i + 1);
      }
    }
    return Arrays.asList(values.clone());
  }

  private List<Step> steps() throws SQLException {
    begin();
    List<@Nullable Object> row = currentRow();
    List<Step> steps = new ArrayList<>(statements.size());
    int from = 0;
    for (Prepared statement : statements) {
      List<@Nullable Object> own =
          statements.size() == 1 ? row : row.subList(from, from + statement.parameterCount());
      from += own.size();
      resolveMoments(statement, List.of(own));
      steps.add(new Step(statement, own));
    }
    return steps;
  }

  private void resolveMoments(Prepared statement, List<List<@Nullable Object>> parameterRows)
      throws SQLException {
    List<DataType> types = null;
    for (List<@Nullable Object> row : parameterRows) {
      for (int i = 0; i < row.size(); i++) {
        if (row.get(i) instanceof Parameters.Moment moment) {
          types = types == null ? connection.get(statement::parameterTypes) : types;
          row.set(i, moment.as(types.get(i)));
        }
      }
    }
  }

  @Override
  public boolean execute() throws SQLException {
    return run(steps());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(steps());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(steps());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return narrow(executeLargeUpdate());
  }

  @Override
  public void addBatch() throws SQLException {
    if (statements.size() != 1) {
      throw SqlErrors.unsupported(
          "A batch of a PreparedStatement that is not exactly one statement");
    }
    rows.add(currentRow());
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    rows = new ArrayList<>();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    List<List<@Nullable Object>> entries = rows;
    clearBatch();
    return runBatch(
        entries.size(),
        stopper -> {
          refuseQueries(statements);
          resolveMoments(statements.get(0), entries);
          return statements.get(0).executeBatch(entries, stopper);
        });
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    List<ResultColumn> columns =
        statements.isEmpty()
            ? List.of()
            : connection.get(statements.get(statements.size() - 1)::columns);
    return columns.isEmpty() ? null : new ColumnsMetaData(columns);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return new ParametersMetaData(
        connection.get(
            () ->
                statements.stream()
                    .flatMap(statement -> statement.parameterTypes().stream())
                    .map(JdbcType::of)
                    .toList()));
  }
}
