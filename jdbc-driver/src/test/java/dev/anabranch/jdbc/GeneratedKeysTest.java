package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GeneratedKeysTest extends Database {
  private static final String INSERT = "INSERT INTO t (n) VALUES (1), (2)";

  @BeforeEach
  void create() throws SQLException {
    statement.execute(
        "CREATE TABLE t (n INT, id UUID PRIMARY KEY DEFAULT gen_random_uuid(), twice INT GENERATED ALWAYS AS (n * 2) STORED)");
  }

  @Test
  void aKeyWithADefaultIsReturned() throws SQLException {
    assertThat(statement.executeUpdate(INSERT, Statement.RETURN_GENERATED_KEYS)).isEqualTo(2);
    assertThat(rows(statement.getGeneratedKeys())).isEqualTo(rows("SELECT id FROM t ORDER BY n"));
  }

  @Test
  void anyColumnsAreReturnedByNameOrNumber() throws SQLException {
    statement.executeUpdate(INSERT, new String[] {"TWICE", "\"n\""});
    assertThat(rows(statement.getGeneratedKeys())).containsExactly("2|1", "4|2");
    statement.executeUpdate("UPDATE t SET n = 5 WHERE n = 2", new int[] {3});
    assertThat(rows(statement.getGeneratedKeys())).containsExactly("10");
  }

  @Test
  void aColumnThatIsNotThereFailsTheStatement() throws SQLException {
    assertThat(
            fails("42703", () -> statement.executeUpdate(INSERT, new String[] {"twise"}))
                .getMessage())
        .contains("twice");
    fails("07009", () -> statement.executeUpdate(INSERT, new int[] {4}));
    assertThat(rows("SELECT n FROM t")).isEmpty();
  }

  @Test
  void aBatchGivesThemInItsOrder() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (n) VALUES (?)", new String[] {"id", "twice"});
    for (int n = 3000; n > 0; n--) {
      insert.setInt(1, n);
      insert.addBatch();
    }
    insert.executeBatch();
    assertThat(rows(insert.getGeneratedKeys()))
        .isEqualTo(rows("SELECT id, twice FROM t ORDER BY n DESC"));
  }
}
