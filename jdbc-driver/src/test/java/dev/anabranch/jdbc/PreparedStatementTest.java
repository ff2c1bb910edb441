package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PreparedStatementTest extends Database {
  private String stored(String type, Object value) throws SQLException {
    statement.execute("CREATE OR REPLACE TABLE t (v " + type + ")");
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)")) {
      insert.setObject(1, value);
      assertThat(insert.executeUpdate()).isEqualTo(1);
    }
    return row("SELECT v FROM t").getString(1);
  }

  @Test
  void valuesAreCastToTheirParameters() throws SQLException {
    assertThat(stored("INT", (short) 7)).isEqualTo("7");
    assertThat(stored("INT", "7")).isEqualTo("7");
    assertThat(stored("DECIMAL(30,2)", BigInteger.TEN.pow(25)))
        .isEqualTo("1" + "0".repeat(25) + ".00");
    assertThat(stored("DECIMAL(5,2)", new BigDecimal("1.005"))).isEqualTo("1.01");
    assertThat(stored("DECIMAL(5,2)", new BigDecimal("1E+2"))).isEqualTo("100.00");
    assertThat(stored("VARCHAR", "it's ? --")).isEqualTo("it's ? --");
    assertThat(stored("DATE", Date.valueOf("1500-01-02"))).isEqualTo("1500-01-02");
    assertThat(stored("TIME", LocalTime.of(1, 2, 3, 4000))).isEqualTo("01:02:03.000004");
    assertThat(stored("TIMESTAMP", Timestamp.valueOf("2024-01-02 03:04:05.000006")))
        .isEqualTo("2024-01-02 03:04:05.000006");
    assertThat(stored("DATE", null)).isNull();
    fails("22003", () -> stored("INT", Long.MAX_VALUE));
    fails("42804", () -> stored("INT", new Object()));
  }

  @Test
  void anInstantStaysOneInAnyZone() throws SQLException {
    Instant instant = Instant.parse("2024-10-27T00:30:00Z");
    for (Object value :
        List.of(
            instant,
            Timestamp.from(instant),
            instant.atOffset(ZoneOffset.ofHours(-7)),
            instant.atZone(ZoneId.of("Europe/Paris")))) {
      stored("TIMESTAMP WITH TIME ZONE", value);
      assertThat(row("SELECT v FROM t").getObject(1, Instant.class)).isEqualTo(instant);
    }
  }

  @Test
  void aNestedTimestampIsAnInstantOrAWallClockAsItsFieldSays() throws SQLException {
    Timestamp time = Timestamp.from(Instant.parse("2024-10-27T00:30:00Z"));
    stored(
        "MAP<VARCHAR, STRUCT<wall TIMESTAMP, exact TIMESTAMPTZ>>",
        Map.of("k", connection.createStruct("s", new Object[] {time, time})));
    ResultSet row = row("SELECT v['k'].wall, v['k'].exact FROM t");
    assertThat(row.getObject(1)).isEqualTo(time);
    assertThat(row.getObject(2, Instant.class)).isEqualTo(time.toInstant());
  }

  @Test
  void nestedValuesGoInAndComeOut() throws SQLException {
    statement.execute(
        "CREATE TABLE t (a ARRAY<BIGINT>, m MAP<VARCHAR, DOUBLE>, s STRUCT<n INT, d DATE>)");
    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)");
    insert.setArray(1, connection.createArrayOf("bigint", new Integer[] {1, null}));
    insert.setObject(2, Map.of("k", 2));
    insert.setObject(
        3, connection.createStruct("s", new Object[] {3L, Date.valueOf("2024-01-02")}));
    insert.execute();
    ResultSet row = row("SELECT * FROM t");
    assertThat(row.getObject(1, Long[].class)).containsExactly(1L, null);
    assertThat(row.getObject(2)).isEqualTo(Map.of("k", 2.0));
    assertThat(row.getObject(3, Struct.class).getAttributes())
        .containsExactly(3, Date.valueOf("2024-01-02"));
  }

  @Test
  void aComparisonDoesNotRoundItsParameter() throws SQLException {
    statement.execute(
        "CREATE TABLE t (n INT, s VARCHAR(2)); INSERT INTO t VALUES (1, 'ab'), (2, 'cd')");
    PreparedStatement query =
        connection.prepareStatement("SELECT count(*) FROM t WHERE n = ? OR s = ?");
    for (Object number : List.of(new BigDecimal("1.4"), 1.6, Long.MAX_VALUE)) {
      query.setObject(1, number);
      query.setString(2, "abc");
      assertThat(rows(query.executeQuery())).as("n = %s", number).containsExactly("0");
    }
  }

  @Test
  void itIsDescribedBeforeItRuns() throws SQLException {
    statement.execute("CREATE TABLE t (n DECIMAL(9,2), d DATE)");
    PreparedStatement query = connection.prepareStatement("SELECT n FROM t WHERE d = ?");
    assertThat(query.getMetaData().getColumnTypeName(1)).isEqualTo("DECIMAL");
    assertThat(query.getParameterMetaData().getParameterCount()).isEqualTo(1);
    assertThat(query.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);
    assertThat(connection.prepareStatement("DELETE FROM t").getMetaData()).isNull();
    fails("07001", query::executeQuery);
    fails("07009", () -> query.setInt(2, 1));
    fails("42809", () -> query.execute("SELECT 1"));
  }

  @Test
  void parametersAreNumberedThroughTheWholeString() throws SQLException {
    statement.execute("CREATE TABLE t (n INT, s VARCHAR)");
    PreparedStatement both =
        connection.prepareStatement("INSERT INTO t VALUES (?, ?); SELECT s FROM t WHERE n = ?");
    both.setInt(1, 5);
    both.setCharacterStream(2, new StringReader("abcdef"), 3);
    both.setLong(3, 5);
    assertThat(rows(both.executeQuery())).containsExactly("abc");
  }

  @Test
  void itSeesLaterDataAndSchemas() throws SQLException {
    statement.execute("CREATE TABLE t (n INT)");
    PreparedStatement query = connection.prepareStatement("SELECT * FROM t");
    assertThat(rows(query.executeQuery())).isEmpty();
    statement.execute("ALTER TABLE t ADD COLUMN s VARCHAR; INSERT INTO t VALUES (1, 'a')");
    assertThat(rows(query.executeQuery())).containsExactly("1|a");
  }

  @Test
  void aBatchIsOneCommitAndReturnsItsKeys() throws SQLException {
    statement.execute("CREATE TABLE t (id BIGINT GENERATED BY DEFAULT AS IDENTITY, n INT)");
    int commits = rows("SHOW LOG").size();
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (n) VALUES (?)", new String[] {"ID"});
    for (int n = 0; n < 10_000; n++) {
      insert.setInt(1, n);
      insert.addBatch();
    }
    assertThat(insert.executeBatch()).hasSize(10_000).containsOnly(1);
    assertThat(rows(insert.getGeneratedKeys())).isEqualTo(rows("SELECT id FROM t ORDER BY n"));
    assertThat(rows("SHOW LOG")).hasSize(commits + 1);
  }
}
