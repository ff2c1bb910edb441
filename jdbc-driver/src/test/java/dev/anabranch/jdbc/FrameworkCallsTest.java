package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls that pools, mappers and SQL clients make on their own. */
class FrameworkCallsTest extends Database {
  private enum Bird {
    HERON {
      @Override
      public String toString() {
        return "a heron";
      }
    }
  }

  @Test
  void anEnumIsSentByName() throws SQLException {
    PreparedStatement query = connection.prepareStatement("SELECT ?, ?, ?, ?");
    query.setObject(1, Bird.HERON);
    query.setObject(2, Bird.HERON, Types.OTHER);
    query.setObject(3, Bird.HERON, Types.VARCHAR);
    query.setObject(4, List.of(Bird.HERON));
    assertThat(rows(query.executeQuery())).containsExactly("HERON|HERON|HERON|[HERON]");
  }

  @ParameterizedTest
  @CsvSource({
    "INT, 7",
    "BOOLEAN, true",
    "DATE, 2024-02-29",
    "'DECIMAL(5, 2)', 1.50",
    "JSON, [1]",
    "TIMESTAMP, 2024-02-29 10:00:00",
    "UUID, 123e4567-e89b-12d3-a456-426614174000"
  })
  void textOfTypeOtherTakesTheTypeThatIsNeeded(String type, String text) throws SQLException {
    statement.execute("CREATE TABLE t (v " + type + ")");
    PreparedStatement both =
        connection.prepareStatement("INSERT INTO t VALUES (?); SELECT v FROM t WHERE v = ?");
    both.setObject(1, text, Types.OTHER);
    both.setObject(2, text, Types.OTHER);
    assertThat(rows(both.executeQuery())).containsExactly(text);
  }

  @Test
  void theLimitEscapeLimits() throws SQLException {
    statement.execute(
        "CREATE TABLE t (n INT, s VARCHAR); INSERT INTO t VALUES (1, 'a'), (2, 'a'), (3, 'a')");
    assertThat(rows("SELECT n FROM t ORDER BY n DESC {limit 2}")).containsExactly("3", "2");
    assertThat(rows("SELECT s FROM t {LIMIT 5 OFFSET 2}")).containsExactly("a");
    assertThat(rows("SELECT s FROM t WHERE s LIKE 'a' { limit 1 }")).containsExactly("a");
    assertThat(rows("SELECT s FROM t WHERE s LIKE 'a' {escape '!'} {limit 1}"))
        .containsExactly("a");
    assertThat(rows("SELECT s, count(*) FROM t GROUP BY ALL {limit 1}")).containsExactly("a|3");
    assertThat(rows("SELECT sum(n) FROM (SELECT n FROM t ORDER BY n {limit 2}) AS u"))
        .containsExactly("3");
    assertThat(rows("SELECT (SELECT n FROM t ORDER BY n {limit 1})")).containsExactly("1");
    assertThat(rows("SELECT 1 UNION SELECT 2 ORDER BY 1 {limit 1}")).containsExactly("1");
    PreparedStatement page =
        connection.prepareStatement("SELECT n FROM t ORDER BY n {limit ? offset ?}");
    page.setInt(1, 1);
    page.setInt(2, 2);
    assertThat(rows(page.executeQuery())).containsExactly("3");
    fails("42601", () -> rows("SELECT n FROM t LIMIT 1 {limit 2}"));
  }

  @Test
  void aRowSetGetsTimestampsAndOthersOffsetDateTimes() throws SQLException {
    Instant instant = Instant.parse("2024-02-29T10:00:00.123456Z");
    Statement scrolling =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
    ResultSet result =
        scrolling.executeQuery(
            "SELECT CAST('" + instant + "' AS TIMESTAMPTZ), CAST(NULL AS TIMESTAMPTZ)");
    try (CachedRowSet copy = RowSetProvider.newFactory().createCachedRowSet()) {
      copy.populate(result);
      assertThat(copy.next()).isTrue();
      assertThat(copy.getTimestamp(1)).isEqualTo(Timestamp.from(instant));
      assertThat(copy.getTimestamp(2)).isNull();
    }
    result.first();
    assertThat(result.getObject(1)).isEqualTo(instant.atOffset(ZoneOffset.of("+05:30")));
    assertThat(result.getMetaData().getColumnType(1)).isEqualTo(Types.TIMESTAMP_WITH_TIMEZONE);
  }

  @Test
  void aFieldSizeCutsOnlyTextAndBytes() throws SQLException {
    statement.setMaxFieldSize(2);
    ResultSet row = statement.executeQuery("SELECT 'h🐦ron', x'010203', 12345");
    row.next();
    assertThat(List.of(row.getString(1), row.getObject(1), row.getString(3)))
        .containsExactly("h🐦", "h🐦", "12345");
    assertThat((byte[]) row.getObject(2)).containsExactly(1, 2);
    assertThat(statement.getMaxFieldSize()).isEqualTo(2);
    assertThat(row.getCursorName()).isNull();
  }

  @Test
  void anotherHoldabilityIsAWarning() throws SQLException {
    connection.setHoldability(ResultSet.CLOSE_CURSORS_AT_COMMIT);
    assertThat(connection.getWarnings().getMessage()).contains("stay open");
    assertThat(connection.getHoldability()).isEqualTo(ResultSet.HOLD_CURSORS_OVER_COMMIT);
  }

  @Test
  void propertiesAreListedWithoutSecrets() {
    Properties given = new Properties();
    List<String> secrets =
        List.of("s3.access-key-id", "s3.secret-access-key", "s3.session-token", "rest.token");
    secrets.forEach(name -> given.put(name, "hunter2"));
    given.put("rest.uri", "http://me:hunter2@localhost/api");
    given.put("client.region", "eu-west-1");
    Map<String, String> listed = new HashMap<>();
    for (DriverPropertyInfo info : new AnabranchDriver().getPropertyInfo(url, given)) {
      listed.put(info.name, info.value);
    }
    assertThat(listed)
        .containsEntry("client.region", "eu-west-1")
        .containsKeys("s3.endpoint", "hadoop.<name>");
    assertThat(listed.keySet()).containsAll(secrets);
    assertThat(listed.toString()).doesNotContain("hunter2");
  }
}
