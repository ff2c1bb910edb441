package dev.anabranch.sqllogic.merge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A range that is deleted and filled again, with parameters and batches as programs do it. */
class ReloadTest {
  @TempDir Path lake;

  private Connection open(String zone) throws SQLException {
    return DriverManager.getConnection("jdbc:anabranch:" + lake + "?time_zone=" + zone);
  }

  private static void run(Connection connection, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.execute();
    }
  }

  private static void assertConflict(Connection connection, String branch, String text) {
    assertThatThrownBy(() -> run(connection, "MERGE BRANCH " + branch))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("VC001"))
        .hasMessageContaining(text);
  }

  private static void branchOff(Connection connection, String type, Object inside, Object outside)
      throws SQLException {
    run(connection, "CREATE TABLE t (k " + type + ")");
    run(connection, "CREATE BRANCH inside");
    run(connection, "CREATE BRANCH outside");
    run(connection, "INSERT INTO t AT BRANCH inside VALUES (?), (?)", inside, inside);
    run(connection, "INSERT INTO t AT BRANCH outside VALUES (?)", outside);
  }

  static Stream<Arguments> neighbours() {
    LocalDateTime noon = LocalDateTime.of(2025, 3, 1, 12, 0, 0, 1000);
    Instant instant = noon.toInstant(ZoneOffset.UTC);
    return Stream.of(
        Arguments.of("BIGINT", Long.MIN_VALUE, Long.MIN_VALUE + 1),
        Arguments.of("BOOLEAN", true, false),
        Arguments.of("REAL", 0.1f, Math.nextUp(0.1f)),
        Arguments.of("DOUBLE", 1e-300, Math.nextUp(1e-300)),
        Arguments.of("DECIMAL(30,2)", new BigDecimal("-1.5"), new BigDecimal("-1.51")),
        Arguments.of("VARCHAR(9)", "it's ?\n\\", "it's ?"),
        Arguments.of("VARBINARY", new byte[] {0, -1}, new byte[] {0, -2}),
        Arguments.of("UUID", new UUID(1, 2), new UUID(1, 3)),
        Arguments.of("DATE", noon.toLocalDate(), noon.toLocalDate().plusDays(1)),
        Arguments.of("TIME", noon.toLocalTime(), noon.toLocalTime().withNano(0)),
        Arguments.of("TIMESTAMP", noon, noon.withNano(0)),
        Arguments.of("TIMESTAMP WITH TIME ZONE", instant, instant.minusNanos(1000)));
  }

  @ParameterizedTest
  @MethodSource("neighbours")
  void aParameterNamesItsValueAloneInAnyZone(String type, Object value, Object neighbour)
      throws SQLException {
    try (Connection loader = open("Asia/Seoul");
        Connection merger = open("UTC")) {
      branchOff(loader, type, value, neighbour);
      loader.setAutoCommit(false);
      run(loader, "DELETE FROM t WHERE k = ?", value);
      run(loader, "INSERT INTO t VALUES (?)", value);
      loader.commit();
      run(
          merger,
          "INSERT OVERWRITE t AT BRANCH outside REPLACE WHERE k = ? VALUES (?)",
          neighbour,
          neighbour);
      assertConflict(merger, "inside", "overwrote k = ");
      run(merger, "MERGE BRANCH outside");
    }
  }

  @Test
  void aDayOfAnotherZoneCouldHoldAnyRow() throws SQLException {
    try (Connection loader = open("Asia/Seoul");
        Connection merger = open("UTC")) {
      branchOff(loader, "TIMESTAMP WITH TIME ZONE", "2025-03-01 01:00:00", "2025-03-05 01:00:00");
      run(
          loader,
          "INSERT OVERWRITE t REPLACE WHERE CAST(k AS DATE) = '2025-03-01' VALUES ('2025-03-01 12:00:00')");
      assertConflict(merger, "inside", "overwrote");
      run(loader, "MERGE BRANCH outside");
    }
  }

  @Test
  void aBatchOfStatementsIsOneTransaction() throws SQLException {
    try (Connection connection = open("UTC");
        Statement batch = connection.createStatement()) {
      branchOff(connection, "INT", 1, 2);
      batch.addBatch("DELETE FROM t WHERE k = 1");
      batch.addBatch("INSERT INTO t VALUES (1)");
      batch.executeBatch();
      assertConflict(connection, "inside", "overwrote k = 1");
    }
  }

  @Test
  void manyRangesBecomeOneThatHoldsThemAll() throws SQLException {
    try (Connection connection = open("UTC")) {
      branchOff(connection, "INT", 200, 201);
      connection.setAutoCommit(false);
      for (String sql : List.of("DELETE FROM t WHERE k = ?", "INSERT INTO t VALUES (?)")) {
        try (PreparedStatement batch = connection.prepareStatement(sql)) {
          for (int k = 0; k < 300; k += 2) {
            batch.setInt(1, k);
            batch.addBatch();
          }
          batch.executeBatch();
        }
      }
      connection.setAutoCommit(true);
      assertConflict(connection, "inside", "overwrote k IN (");
      run(connection, "MERGE BRANCH outside");
    }
  }

  @Test
  void thePredicateOfADeleteThatIsNoOverwriteIsNotStored() throws SQLException, IOException {
    try (Connection connection = open("UTC")) {
      run(connection, "CREATE TABLE t (k VARCHAR)");
      connection.setAutoCommit(false);
      run(connection, "DELETE FROM t WHERE k = 'forgotten'");
      run(connection, "DELETE FROM t WHERE k = 'reloaded'");
      run(connection, "INSERT INTO t VALUES ('reloaded')");
      connection.commit();
    }
    StringBuilder commits = new StringBuilder();
    try (Stream<Path> files = Files.walk(lake.resolve("log"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String record = Files.readString(file);
        commits.append(record);
        Pattern.compile("\"data\":\"([^\"]*)")
            .matcher(record)
            .results()
            .forEach(
                data ->
                    commits.append(new String(Base64.getDecoder().decode(data.group(1)), UTF_8)));
      }
    }
    assertThat(commits).contains("= 'reloaded'").doesNotContain("forgotten");
  }
}
