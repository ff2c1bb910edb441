package dev.anabranch.jdbc.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LongFixtureTest {
  @RegisterExtension
  static final AnabranchExtension lake =
      AnabranchExtension.inMemory()
          .withSql("CREATE TABLE t (v INT);" + "INSERT INTO t VALUES (1);".repeat(101));

  @Test
  void aCopyHasNoTailToRead(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate("FLUSH CATALOG")).isZero();
      assertThat(statement.executeUpdate("DELETE FROM t WHERE v = 1")).isEqualTo(101);
      assertThat(statement.executeUpdate("FLUSH CATALOG")).isOne();
    }
  }
}
