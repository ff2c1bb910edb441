package dev.anabranch.sqllogic.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.type.TypeFamily;
import dev.anabranch.storage.type.TypeKind;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every kind of type must do. A new kind needs a sample here, and then meets it all. */
class EveryTypeTest {
  private static QueryFixture database;

  /** A type, and two of its values in order: as near its ends as is sensible. */
  private record Sample(String type, String low, String high) {
    String ofLow() {
      return cast(low);
    }

    String ofHigh() {
      return cast(high);
    }

    String cast(String value) {
      return "CAST(%s AS %s)".formatted(value, type);
    }
  }

  private static Sample sampleOf(TypeKind kind) {
    return switch (kind) {
      case NULL -> throw new IllegalArgumentException("NULL has no values");
      case BOOLEAN -> new Sample("BOOLEAN", "false", "true");
      case INT -> new Sample("INT", "'-2147483648'", "2147483647");
      case BIGINT -> new Sample("BIGINT", "'-9223372036854775808'", "9223372036854775807");
      case REAL -> new Sample("REAL", "-0.1", "3e38");
      case DOUBLE -> new Sample("DOUBLE", "-0.1", "1e308");
      case DECIMAL -> new Sample("DECIMAL(38,2)", "-0.01", "9".repeat(36) + ".99");
      case VARCHAR -> new Sample("VARCHAR(3)", "'a'", "'äöü'");
      case VARBINARY -> new Sample("VARBINARY(2)", "X'00'", "X'ff01'");
      case BINARY -> new Sample("BINARY(2)", "X'0001'", "X'ff01'");
      case UUID ->
          new Sample(
              "UUID",
              "'00000000-0000-0000-0000-000000000001'",
              "'ffffffff-0000-0000-0000-000000000000'");
      case DATE -> new Sample("DATE", "'1901-01-01'", "'9999-12-31'");
      case TIME -> new Sample("TIME", "'00:00:00'", "'23:59:59.999999'");
      case TIMESTAMP ->
          new Sample("TIMESTAMP", "'1969-12-31 23:59:59.999999'", "'9999-12-31 12:00:00'");
      case TIMESTAMPTZ ->
          new Sample(
              "TIMESTAMP WITH TIME ZONE", "'1969-12-31 23:59:59.5+02'", "'2999-12-31 12:00:00+00'");
      case INTERVAL -> new Sample("INTERVAL", "'-1 month 2 seconds'", "'200 years 40000 days'");
      case STRUCT -> new Sample("STRUCT<a INT, b VARCHAR>", "ROW(1, 'y')", "ROW(2, 'x')");
      case LIST -> new Sample("ARRAY<INT>", "ARRAY[1, 2]", "ARRAY[3]");
      case MAP -> new Sample("MAP<VARCHAR, INT>", "MAP['a', 1]", "MAP['b', 2]");
    };
  }

  static Stream<TypeKind> kinds() {
    return Stream.of(TypeKind.values()).filter(kind -> kind != TypeKind.NULL);
  }

  static Stream<TypeKind> scalars() {
    return kinds().filter(kind -> !kind.isNested());
  }

  static Stream<TypeKind> storable() {
    return kinds().filter(kind -> kind.family() != TypeFamily.INTERVAL);
  }

  static Stream<TypeKind> storableScalars() {
    return storable().filter(kind -> !kind.isNested());
  }

  static Stream<TypeKind> integers() {
    return kinds().filter(TypeKind::isInteger);
  }

  @BeforeAll
  static void open() throws SQLException {
    database = QueryFixture.open();
  }

  @AfterAll
  static void close() throws SQLException {
    database.close();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void isWhatItsDescriptorSays(TypeKind kind) throws SQLException, ClassNotFoundException {
    Sample sample = sampleOf(kind);
    assertThat(sample.type()).startsWith(kind.sqlName());
    assertThat(database.rows("SELECT typeof(" + sample.ofHigh() + ")"))
        .containsExactly(sample.type());
    for (String alias : kind.aliases()) {
      assertThat(database.rows("SELECT typeof(CAST(NULL AS " + alias + "))"))
          .as(alias)
          .containsExactly(kind.sqlName());
    }
    try (Statement statement = database.connection().createStatement();
        ResultSet rows = statement.executeQuery("SELECT " + sample.ofHigh())) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.getMetaData().getColumnType(1)).isEqualTo(kind.jdbc().code());
      assertThat(rows.getObject(1))
          .isInstanceOf(Class.forName(rows.getMetaData().getColumnClassName(1)));
    }
  }

  @ParameterizedTest
  @MethodSource("scalars")
  void readsItsOwnTextAndSorts(TypeKind kind) throws SQLException {
    Sample sample = sampleOf(kind);
    String query =
        "SELECT v = %s, v = %s FROM (VALUES (%s), (%s)) t (v) ORDER BY v"
            .formatted(
                sample.cast("CAST(v AS VARCHAR)"), sample.ofLow(), sample.ofHigh(), sample.ofLow());
    assertThat(database.rows(query)).containsExactly("true | true", "true | false");
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void isExportedToArrow(TypeKind kind) throws SQLException, IOException {
    Sample sample = sampleOf(kind);
    try (Statement statement = database.connection().createStatement();
        ArrowReader reader =
            statement
                .executeQuery(
                    "VALUES (%s), (%s), (NULL)".formatted(sample.ofLow(), sample.ofHigh()))
                .unwrap(ArrowReader.class)) {
      assertThat(reader.loadNextBatch()).isTrue();
      FieldVector values = reader.getVectorSchemaRoot().getVector(0);
      assertThat(values.getObject(0)).isNotNull().isNotEqualTo(values.getObject(1));
      assertThat(values.isNull(2)).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("storable")
  void keepsItsTypeAndValuesInATableAndInFiles(TypeKind kind, @TempDir Path folder)
      throws SQLException {
    Sample sample = sampleOf(kind);
    String values = "VALUES (%s), (%s)".formatted(sample.ofLow(), sample.ofHigh());
    String create = "CREATE OR REPLACE TABLE t (v " + sample.type() + ")";
    List<String> expected = database.rows("SELECT v, typeof(v) FROM (" + values + ") t (v)");
    database.rows(create);
    database.rows("INSERT INTO t " + values);
    for (String format : List.of("parquet", "json", "csv")) {
      assertThat(database.rows("SELECT v, typeof(v) FROM t")).isEqualTo(expected);
      Path file = folder.resolve("t." + format);
      database.rows("COPY INTO '" + file + "' FROM (TABLE t)");
      database.rows(create);
      database.rows("COPY INTO t FROM '" + file + "'");
    }
    assertThat(database.rows("SELECT v, typeof(v) FROM t")).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("storableScalars")
  void isFoundThroughBoundsAndPartitions(TypeKind kind) throws SQLException {
    Sample sample = sampleOf(kind);
    database.rows(
        "CREATE OR REPLACE TABLE p (n INT, bounded %1$s, part %1$s) PARTITION BY (part)"
            .formatted(sample.type()));
    database.rows(
        "INSERT INTO p VALUES (1, %1$s, %1$s), (2, %2$s, %2$s)"
            .formatted(sample.ofLow(), sample.ofHigh()));
    for (String column : List.of("bounded", "part")) {
      String select = "SELECT n FROM p WHERE " + column;
      assertThat(database.rows(select + " = " + sample.ofHigh())).containsExactly("2");
      assertThat(database.rows(select + " < " + sample.ofHigh())).containsExactly("1");
      assertThat(database.rows(select + " > " + sample.ofLow())).containsExactly("2");
    }
  }

  @ParameterizedTest
  @MethodSource("integers")
  void overflowsAtItsWidth(TypeKind kind) {
    Sample sample = sampleOf(kind);
    for (String tooLarge :
        List.of(
            sample.cast(kind.maxLong() + " + 1.0"),
            sample.cast(sample.ofHigh() + " + " + sample.cast("1")),
            sample.cast(sample.ofLow() + " / " + sample.cast("-1")))) {
      assertThatThrownBy(() -> database.rows("SELECT " + tooLarge))
          .as(tooLarge)
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("22003"));
    }
  }
}
