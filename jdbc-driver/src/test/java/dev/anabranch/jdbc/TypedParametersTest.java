package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TypedParametersTest extends Database {
  private static final Timestamp NOON = Timestamp.valueOf("2025-03-04 12:30:00");

  private interface Setter {
    void set(PreparedStatement statement) throws SQLException;
  }

  private String answer(String sql, Setter setter) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      setter.set(query);
      return String.join(",", rows(query.executeQuery()));
    }
  }

  private String sent(Setter setter) throws SQLException {
    return answer("SELECT CAST(? AS VARCHAR)", setter);
  }

  /** The overloads by number and by SQLType must agree. */
  private String sent(Object value, JDBCType type) throws SQLException {
    String text = sent(query -> query.setObject(1, value, type));
    assertThat(sent(query -> query.setObject(1, value, type.getVendorTypeNumber())))
        .isEqualTo(text);
    return text;
  }

  @Test
  void aTimeSentAsADateFindsItsDay() throws SQLException {
    statement.execute("CREATE TABLE t AS SELECT 1 AS id, DATE '2025-03-04' AS d");
    for (Object value :
        List.of(
            NOON,
            new java.util.Date(NOON.getTime()),
            NOON.toLocalDateTime(),
            Instant.parse("2025-03-03T20:00:00Z"),
            "2025-03-04 12:30:00")) {
      assertThat(answer("SELECT id FROM t WHERE d = ?", q -> q.setObject(1, value, Types.DATE)))
          .as(value.getClass().getName())
          .isEqualTo("1");
    }
  }

  @Test
  void theNamedTypeDecidesTheArithmetic() throws SQLException {
    assertThat(answer("SELECT ? / 2", q -> q.setObject(1, 7, Types.DOUBLE))).isEqualTo("3.5");
    assertThat(answer("SELECT ? / 2", q -> q.setObject(1, 7, Types.NUMERIC))).startsWith("3.5");
    assertThat(answer("SELECT ? / 2", q -> q.setObject(1, 7.0, Types.BIGINT))).isEqualTo("3");
  }

  @Test
  void eachTypeConvertsAsCastDoes() throws SQLException {
    assertThat(sent("yes", JDBCType.BIT)).isEqualTo("true");
    assertThat(sent(0, JDBCType.BOOLEAN)).isEqualTo("false");
    assertThat(sent(true, JDBCType.SMALLINT)).isEqualTo("1");
    assertThat(sent(" 007", JDBCType.INTEGER)).isEqualTo("7");
    assertThat(sent(0.123456789012, JDBCType.REAL)).isEqualTo("0.12345679");
    assertThat(sent("1e3", JDBCType.FLOAT)).isEqualTo("1000.0");
    assertThat(sent(NOON, JDBCType.NVARCHAR)).isEqualTo("2025-03-04 12:30:00");
    assertThat(sent(NOON, JDBCType.TIME)).isEqualTo("12:30:00");
    assertThat(sent(Date.valueOf("2025-03-04"), JDBCType.TIMESTAMP))
        .isEqualTo("2025-03-04 00:00:00");
    assertThat(sent(Time.valueOf("01:02:03"), JDBCType.TIMESTAMP)).isEqualTo("1970-01-01 01:02:03");
    assertThat(sent(LocalDateTime.of(2025, 3, 4, 0, 0), JDBCType.TIMESTAMP_WITH_TIMEZONE))
        .isEqualTo("2025-03-04 00:00:00+05:30");
    assertThat(sent(new UUID(0, 1), JDBCType.BINARY)).isEqualTo("\\x" + "0".repeat(31) + "1");
    assertThat(sent(List.of(1, 2), JDBCType.ARRAY)).isEqualTo("[1, 2]");
    assertThat(sent(1.5, JDBCType.OTHER)).isEqualTo("1.5");
    for (JDBCType type : JDBCType.values()) {
      assertThat(sent(null, type)).isEqualTo("null");
    }
  }

  @Test
  void aDecimalIsRoundedOnlyToAScaleThatIsGiven() throws SQLException {
    for (Object value : List.of(new BigDecimal("1.255"), 1.255, 1.255f, "1.255")) {
      assertThat(sent(value, JDBCType.DECIMAL)).isEqualTo("1.255");
      assertThat(sent(q -> q.setObject(1, value, Types.NUMERIC, 2))).isEqualTo("1.26");
      assertThat(sent(q -> q.setObject(1, value, JDBCType.DECIMAL, 0))).isEqualTo("1");
    }
    BigDecimal wide = new BigDecimal("12345678901234567890.125" + "0".repeat(30));
    assertThat(sent(q -> q.setObject(1, wide, Types.DECIMAL, 2)))
        .isEqualTo("12345678901234567890.13");
    assertThat(sent(q -> q.setObject(1, 1.255, Types.DOUBLE, 1))).isEqualTo("1.255");
    fails("22023", () -> sent(q -> q.setObject(1, 125, Types.DECIMAL, -1)));
  }

  @Test
  void anInstantSentAsATimestampStaysOneWhereOneIsNeeded() throws SQLException {
    for (Object value :
        List.of(Instant.EPOCH, Timestamp.from(Instant.EPOCH), "1970-01-01 02:00+02")) {
      assertThat(answer("SELECT to_timestamp(0) = ?", q -> q.setObject(1, value, Types.TIMESTAMP)))
          .isEqualTo("true");
    }
  }

  @Test
  void aStreamIsReadToItsLength() throws SQLException {
    byte[] bytes = {'h', 'i', '!'};
    assertThat(sent(q -> q.setObject(1, new StringReader("heron"), Types.CLOB, 3)))
        .isEqualTo("her");
    assertThat(sent(q -> q.setObject(1, new ByteArrayInputStream(bytes), Types.BLOB)))
        .isEqualTo("\\x686921");
    assertThat(sent(q -> q.setObject(1, new ByteArrayInputStream(bytes), Types.LONGVARCHAR, 2)))
        .isEqualTo("hi");
    fails("22023", () -> sent(q -> q.setObject(1, new StringReader("a"), Types.CLOB, 3)));
  }

  @Test
  void whatCannotBeConvertedIsRefused() {
    fails("22003", () -> sent(Long.MAX_VALUE, JDBCType.INTEGER));
    fails("22003", () -> sent(Double.NaN, JDBCType.DECIMAL));
    fails("22018", () -> sent("heron", JDBCType.NUMERIC));
    fails("22007", () -> sent("heron", JDBCType.DATE));
    fails("42846", () -> sent(LocalDate.EPOCH, JDBCType.INTEGER));
    fails("42846", () -> sent(List.of(NOON), JDBCType.TIMESTAMP));
    fails("42846", () -> sent(1, JDBCType.ARRAY));
    fails("0A000", () -> sent("<a/>", JDBCType.SQLXML));
    fails("0A000", () -> sent(q -> q.setObject(1, 1, 12345)));
    record Foreign(String getName, String getVendor, Integer getVendorTypeNumber)
        implements SQLType {}
    fails("0A000", () -> sent(q -> q.setObject(1, 1, new Foreign("YEAR", "other", Types.DATE))));
  }

  @Test
  void zonedTimesBitsAndAddressesGoBothWays() throws SQLException {
    statement.execute("CREATE TABLE t (ip INET PRIMARY KEY, opens TIMETZ, flag BIT, bits BIT(3))");
    OffsetTime opens = OffsetTime.parse("09:00:00.5+02:00");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?)")) {
      for (String ip : List.of("0::1", "0::2")) {
        insert.setString(1, ip);
        insert.setObject(2, opens);
        insert.setBoolean(3, true);
        insert.setObject(4, "b101", Types.OTHER);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    for (String ip : List.of("::0:1", "::2/128")) {
      assertThat(answer("SELECT bits FROM t WHERE ip = ?", q -> q.setString(1, ip)))
          .isEqualTo("101");
    }
    assertThat(
            answer(
                "SELECT ip FROM t WHERE ip > ? AND opens = ?",
                q -> {
                  q.setString(1, "0::1");
                  q.setObject(2, opens, Types.TIME_WITH_TIMEZONE);
                }))
        .isEqualTo("::2");
    try (ResultSet row = statement.executeQuery("SELECT * FROM t ORDER BY ip")) {
      row.next();
      ResultSetMetaData columns = row.getMetaData();
      List<Object> values = List.of("::1", opens, true, "101");
      List<Integer> codes = List.of(Types.OTHER, Types.TIME_WITH_TIMEZONE, Types.BIT, Types.OTHER);
      for (int i = 0; i < values.size(); i++) {
        assertThat(row.getObject(i + 1)).isEqualTo(values.get(i));
        assertThat(columns.getColumnType(i + 1)).isEqualTo(codes.get(i));
        assertThat(columns.getColumnClassName(i + 1)).isEqualTo(values.get(i).getClass().getName());
      }
      assertThat(row.getObject(2, LocalTime.class)).isEqualTo(LocalTime.parse("12:30:00.5"));
    }
  }
}
