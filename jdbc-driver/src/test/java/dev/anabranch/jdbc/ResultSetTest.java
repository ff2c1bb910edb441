package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

class ResultSetTest extends Database {
  @Test
  void eachTypeHasItsJdbcClassAndCode() throws SQLException {
    statement.execute(
        """
        CREATE TABLE t (b BOOLEAN, i INT NOT NULL, l BIGINT, r REAL, d DOUBLE, n DECIMAL(30,2), s VARCHAR(9), x VARBINARY,
          u UUID, dt DATE, tm TIME, ts TIMESTAMP, tz TIMESTAMP WITH TIME ZONE);
        INSERT INTO t VALUES (TRUE, 1, 2, 1.5, 2.5, 1234567890123456789012.50, 'é', X'00FF',
          CAST('00000000-0000-0001-0000-000000000002' AS UUID), DATE '2024-02-29', TIME '01:02:03',
          TIMESTAMP '2024-02-29 01:02:03.000456', CAST('2024-02-29 00:00:00+00' AS TIMESTAMP WITH TIME ZONE))
        """);
    Object[] values = {
      true,
      1,
      2L,
      1.5f,
      2.5,
      new BigDecimal("1234567890123456789012.50"),
      "é",
      new byte[] {0, -1},
      new UUID(1, 2),
      Date.valueOf("2024-02-29"),
      Time.valueOf("01:02:03"),
      Timestamp.valueOf("2024-02-29 01:02:03.000456"),
      OffsetDateTime.parse("2024-02-29T05:30+05:30")
    };
    int[] codes = {
      Types.BOOLEAN,
      Types.INTEGER,
      Types.BIGINT,
      Types.REAL,
      Types.DOUBLE,
      Types.DECIMAL,
      Types.VARCHAR,
      Types.VARBINARY,
      Types.OTHER,
      Types.DATE,
      Types.TIME,
      Types.TIMESTAMP,
      Types.TIMESTAMP_WITH_TIMEZONE
    };
    ResultSet row = row("SELECT * FROM t");
    ResultSetMetaData columns = row.getMetaData();
    for (int i = 0; i < values.length; i++) {
      assertThat(row.getObject(i + 1)).isEqualTo(values[i]);
      assertThat(row.getObject(i + 1, values[i].getClass())).isEqualTo(values[i]);
      assertThat(columns.getColumnClassName(i + 1)).isEqualTo(values[i].getClass().getName());
      assertThat(columns.getColumnType(i + 1)).isEqualTo(codes[i]);
    }
    assertThat(List.of(columns.getPrecision(6), columns.getScale(6), columns.getPrecision(7)))
        .containsExactly(30, 2, 9);
    assertThat(columns.isNullable(2)).isEqualTo(ResultSetMetaData.columnNoNulls);
  }

  @Test
  void aColumnKnowsTheBranchThatItWasReadFrom() throws SQLException {
    statement.execute("CREATE TABLE t (v INT); CREATE BRANCH dev");
    ResultSetMetaData columns =
        statement.executeQuery("SELECT v AS w, v + 1 FROM t AT BRANCH dev").getMetaData();
    assertThat(
            List.of(
                columns.getCatalogName(1),
                columns.getSchemaName(1),
                columns.getTableName(1),
                columns.getColumnName(1),
                columns.getColumnLabel(1)))
        .containsExactly("lake@dev", "public", "t", "v", "w");
    assertThat(columns.getTableName(2)).isEmpty();
  }

  @Test
  void narrowingGettersCheckTheRange() throws SQLException {
    ResultSet row =
        row(
            "SELECT -128, 128, 2147483648, 9223372036854775808.0, 1e300, -7.9, CAST('NaN' AS DOUBLE), '1e999999999', ' 12 ', 'x'");
    assertThat(row.getByte(1)).isEqualTo(Byte.MIN_VALUE);
    assertThat(row.getInt(6)).isEqualTo(-7);
    assertThat(row.getInt(9)).isEqualTo(12);
    assertThat((Throwable) fails("22003", () -> row.getByte(2)))
        .isInstanceOf(SQLDataException.class);
    fails("22003", () -> row.getInt(3));
    fails("22003", () -> row.getLong(4));
    fails("22003", () -> row.getFloat(5));
    fails("22003", () -> row.getLong(5));
    fails("22003", () -> row.getLong(7));
    fails("22003", () -> row.getBigDecimal(7));
    fails("22003", () -> row.getLong(8));
    fails("22018", () -> row.getInt(10));
    fails("22018", () -> row.getDate(1));
    fails("22018", () -> row.getObject(1, UUID.class));
  }

  @Test
  void nullIsZeroOrNull() throws SQLException {
    ResultSet row = row("SELECT CAST(NULL AS INT) AS Nothing, 0 AS zero");
    assertThat(row.getInt("NOTHING")).isZero();
    assertThat(row.wasNull()).isTrue();
    assertThat(row.getObject(1, Integer.class)).isNull();
    assertThat(row.getObject("zero", int.class)).isZero();
    assertThat(row.wasNull()).isFalse();
    assertThat(fails("42703", () -> row.getInt("zreo")).getMessage())
        .contains("Did you mean 'zero'");
    fails("07009", () -> row.getInt(3));
  }

  @Test
  void timesKeepTheirFieldsOrTheirInstant() throws SQLException {
    ResultSet row =
        row(
            "SELECT TIMESTAMP '2024-03-31 02:30:00', CAST('2024-01-01 20:00:00+00' AS TIMESTAMP WITH TIME ZONE), DATE '1500-01-02', TIME '23:59:59.999999'");
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    assertThat(row.getObject(1, LocalDateTime.class)).isEqualTo("2024-03-31T02:30");
    assertThat(row.getTimestamp(1, tokyo).toInstant()).isEqualTo("2024-03-30T17:30:00Z");
    assertThat(row.getTimestamp(2, tokyo).toInstant()).isEqualTo("2024-01-01T20:00:00Z");
    assertThat(row.getObject(2, LocalDate.class)).isEqualTo("2024-01-02");
    assertThat(row.getDate(3).toString()).isEqualTo("1500-01-02");
    assertThat(row.getObject(4, LocalTime.class)).isEqualTo("23:59:59.999999");
  }

  @Test
  void nestedValuesOutliveTheirResult() throws SQLException {
    ResultSet row =
        row("SELECT ARRAY[1, NULL, 3], MAP['k', ARRAY[DATE '2024-01-02']], ROW(1, 'x')");
    Array array = row.getArray(1);
    Map<?, ?> map = row.getObject(2, Map.class);
    Struct struct = (Struct) row.getObject(3);
    assertThat(row.getObject(1, Integer[].class)).containsExactly(1, null, 3);
    assertThat((Object) row.getObject(1, List.class)).isEqualTo(Arrays.asList(1, null, 3));
    row.close();
    assertThat(array.getBaseType()).isEqualTo(Types.INTEGER);
    assertThat((Integer[]) array.getArray(2, 9)).containsExactly(null, 3);
    assertThat(rows(array.getResultSet())).containsExactly("1|1", "2|null", "3|3");
    assertThat((Date[]) ((Array) map.get("k")).getArray())
        .containsExactly(Date.valueOf("2024-01-02"));
    assertThat(struct.getAttributes()).containsExactly(1, "x");
  }

  @Test
  void theCursorKnowsWhereItIsAcrossBatches() throws SQLException {
    try (Connection tiny = DriverManager.getConnection(url + "&debug.batch_rows=2")) {
      ResultSet result = tiny.createStatement().executeQuery("SELECT * FROM generate_series(1, 6)");
      assertThat(result.isBeforeFirst()).isTrue();
      fails("24000", () -> result.getInt(1));
      for (int row = 1; row <= 6; row++) {
        assertThat(result.next()).isTrue();
        assertThat(result.isLast()).isEqualTo(row == 6);
        assertThat(result.getInt(1)).isEqualTo(result.getRow()).isEqualTo(row);
      }
      assertThat(List.of(result.next(), result.next(), result.isAfterLast()))
          .containsExactly(false, false, true);
      fails("24000", () -> result.getInt(1));
      fails("0A000", result::previous);
      result.close();
      fails("55000", result::next);
    }
  }

  @Test
  void rowsStreamAndStopAtTheLimit() throws SQLException {
    statement.setMaxRows(3);
    assertThat(rows(statement.executeQuery("SELECT * FROM generate_series(1, 1000000000000)")))
        .containsExactly("1", "2", "3");
  }

  @Test
  void aResultThatFailedNeverLooksComplete() throws SQLException {
    ResultSet result =
        statement.executeQuery(
            "SELECT 1 / (n - 5000000) FROM generate_series(1, 6000000) AS s (n)");
    fails(
        "22012",
        () -> {
          while (result.next()) {
            result.getInt(1);
          }
        });
    fails("22012", result::next);
  }

  @Test
  void aResultUnwrapsAsArrowBatches() throws SQLException, IOException {
    statement.setMaxRows(5000);
    ResultSet result =
        statement.executeQuery(
            "SELECT CAST(n AS BIGINT) AS n FROM generate_series(1, 9000) AS s (n)");
    long sum = 0;
    try (ArrowReader reader = result.unwrap(ArrowReader.class)) {
      fails("24000", result::next);
      while (reader.loadNextBatch()) {
        BigIntVector values = (BigIntVector) reader.getVectorSchemaRoot().getVector("n");
        sum += IntStream.range(0, values.getValueCount()).mapToLong(values::get).sum();
      }
    }
    assertThat(sum).isEqualTo(5000 * 5001 / 2);
    assertThat(result.isClosed()).isTrue();
    fails("24000", () -> row("SELECT 1").unwrap(ArrowReader.class));
  }

  @Test
  void arrowBatchesOfAClosedResultDoNotLookComplete() throws SQLException, IOException {
    try (ArrowReader reader =
        statement
            .executeQuery("SELECT * FROM generate_series(1, 9000)")
            .unwrap(ArrowReader.class)) {
      statement.close();
      assertThatThrownBy(reader::loadNextBatch)
          .isInstanceOf(IOException.class)
          .hasMessageContaining("closed");
    }
  }
}
