package dev.anabranch.ingest.database;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a source table, fetched as they are asked for. One thread reads at a time. */
public final class SourceRows implements AutoCloseable {
  private final SourceConnection connection;
  private final List<SourceColumn> columns;
  private final String doing;
  private final PreparedStatement statement;
  private @Nullable ResultSet rows;
  private boolean ended;

  public SourceRows(SourceConnection connection, SourceTable table, RowFilter filter) {
    this(connection, table, table.columns(), filter);
  }

  SourceRows(
      SourceConnection connection,
      SourceTable table,
      List<SourceColumn> columns,
      RowFilter filter) {
    String sql =
        "SELECT %s FROM %s WHERE %s"
            .formatted(
                String.join(", ", columns.stream().map(SourceColumn::expression).toList()),
                connection.quote(table.schema(), table.name()),
                filter.sql());
    this.connection = connection;
    this.columns = columns;
    this.doing = "reading " + table.name();
    this.statement =
        connection.call(
            doing,
            open -> {
              PreparedStatement prepared = open.prepareStatement(sql);
              connection.dialect().stream(prepared);
              for (int i = 0; i < filter.parameters().size(); i++) {
                prepared.setObject(
                    i + 1, connection.dialect().parameter(filter.parameters().get(i)));
              }
              return prepared;
            });
  }

  /** A value for each column, or null at the end. */
  public @Nullable Object @Nullable [] next() {
    try {
      rows = rows == null ? statement.executeQuery() : rows;
      ended = ended || !rows.next();
      if (ended) {
        return null;
      }
      @Nullable Object[] values = new Object[columns.size()];
      for (int i = 0; i < values.length; i++) {
        Object value = columns.get(i).getter().get(rows, i + 1);
        values[i] = rows.wasNull() ? null : value;
      }
      return values;
    } catch (SQLException e) {
      throw connection.failure(doing, e);
    }
  }

  @Override
  public void close() {
    if (rows != null && !ended) {
      connection.abort();
    }
    try {
      statement.close();
    } catch (SQLException e) {
      // Closing the connection releases the statement anyway.
    }
  }
}
