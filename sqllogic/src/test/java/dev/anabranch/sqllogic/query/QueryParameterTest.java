package dev.anabranch.sqllogic.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a query says of its parameters and columns before it runs, and does with their values. */
class QueryParameterTest {
  private static QueryFixture database;

  @BeforeAll
  static void open() throws SQLException {
    database =
        QueryFixture.open(
            "CREATE TABLE t (Id INT NOT NULL, price DECIMAL(5,2), day DATE, name VARCHAR(3))",
            "INSERT INTO t VALUES (1, 1.01, '2024-01-01', 'one'), (2, 2.50, '2024-02-01', 'two')");
  }

  @AfterAll
  static void close() throws SQLException {
    database.close();
  }

  @Test
  void aValueIsNeverRoundedToItsColumnsType() throws SQLException {
    assertThat(database.rows("SELECT id FROM t WHERE id = ?", 1.4)).isEmpty();
    assertThat(database.rows("SELECT id FROM t WHERE id < ?", 5_000_000_000L)).hasSize(2);
    assertThat(
            database.rows("SELECT id FROM t WHERE price IN (?, ?)", new BigDecimal("1.005"), "2.5"))
        .containsExactly("2");
    assertThat(database.rows("SELECT id FROM t WHERE name = ?", "one more")).isEmpty();
  }

  @Test
  void standsWhereverALiteralMay() throws SQLException {
    assertThat(database.rows("SELECT ?, ? + 1, ? IS NULL", "a", 2, null))
        .containsExactly("a | 3 | true");
    assertThat(database.rows("SELECT id FROM t ORDER BY ?, id LIMIT ? OFFSET ?", 9, 1, 1))
        .containsExactly("2");
    assertThat(
            database.rows(
                "SELECT id FROM t WHERE day + INTERVAL ? DAY BETWEEN ? AND ?",
                1,
                "2024-01-02",
                LocalDate.of(2024, 1, 31)))
        .containsExactly("1");
    Object ids = database.connection().createArrayOf("INT", new Object[] {2, 3});
    assertThat(database.rows("SELECT id FROM t WHERE id = ANY (?)", ids)).containsExactly("2");
  }

  @Test
  void takesItsTypeFromItsPlace() throws SQLException {
    String sql =
        "SELECT ?, CAST(? AS DOUBLE), coalesce(?, day), upper(?) FROM t WHERE ? AND id IN (?) AND ? < price LIMIT ?";
    try (PreparedStatement statement = database.connection().prepareStatement(sql)) {
      ParameterMetaData parameters = statement.getParameterMetaData();
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= parameters.getParameterCount(); i++) {
        types.add(parameters.getParameterTypeName(i));
      }
      assertThat(types)
          .containsExactly(
              "VARCHAR", "DOUBLE", "DATE", "VARCHAR", "BOOLEAN", "INTEGER", "DECIMAL", "BIGINT");
    }
  }

  @Test
  void columnsKnowTheirLabelTableAndNulls() throws SQLException {
    String sql = "SELECT a.id, b.id AS other, a.id + 1, 5 FROM (TABLE t) a LEFT JOIN t b ON false";
    try (PreparedStatement statement = database.connection().prepareStatement(sql)) {
      ResultSetMetaData columns = statement.getMetaData();
      List<String> described = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        boolean nullable = columns.isNullable(i) != ResultSetMetaData.columnNoNulls;
        described.add(columns.getColumnLabel(i) + " " + columns.getTableName(i) + " " + nullable);
      }
      assertThat(described)
          .containsExactly("Id t false", "other t true", "?column?  true", "?column?  false");
    }
  }
}
