package dev.anabranch.sqllogic.loading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.jdbc.arrow.ArrowResult;
import dev.anabranch.jdbc.arrow.ArrowTables;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that leave as Arrow, and come back as a registered table. */
class ArrowTablesTest {
  private static final String ROWS =
      """
      SELECT CAST(n AS BIGINT) AS n, n * 4000000000 AS big, nullif('bird ' || n % 7, 'bird 0') AS bird, 'note ' || n AS note,
        CAST(n AS DECIMAL(12,2)) AS price, n % 3 = 0 AS flag, DATE '2025-01-01' + CAST(n % 400 AS INT) AS seen,
        CASE WHEN n % 5 > 0 THEN ARRAY[n, NULL] END AS pair, MAP['k', n] AS tags, n * INTERVAL '1 month 1 second' AS age
      FROM generate_series(1, 9000) AS s (n)""";

  private Database lake;
  private ArrowTables tables;

  private void open(String settings) throws SQLException {
    lake = Database.open(Database.newWarehouse() + settings, Map.of());
    tables = lake.connection().unwrap(ArrowTables.class);
  }

  @AfterEach
  void close() throws SQLException {
    lake.close();
  }

  private ArrowResult export(String query) throws SQLException {
    return lake.connection().createStatement().executeQuery(query).unwrap(ArrowResult.class);
  }

  private void assertExports(String query) throws SQLException, IOException {
    List<String> expected = lake.rows(query);
    try (ArrowReader reader = export(query).reader()) {
      assertThat(tables.register("copied", reader)).isEqualTo(expected.size());
    }
    try (InputStream stream = export(query).stream()) {
      tables.register("streamed", stream);
    }
    assertThat(lake.rows("SELECT * FROM copied")).isEqualTo(expected);
    assertThat(lake.rows("SELECT * FROM streamed")).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"&threads=32", "&threads=1&cache_size=0&debug.spill=true"})
  void aPlainScanGivesItsRowsInOrder(String settings) throws SQLException, IOException {
    open(settings);
    lake.run("CREATE TABLE t AS " + ROWS, "FLUSH CATALOG");
    assertExports("SELECT * FROM t");
    for (int more = 1; more < 9; more++) {
      lake.run(
          "INSERT INTO t (n, bird) SELECT n + %d * 9000, bird FROM t WHERE n <= 9000"
              .formatted(more),
          "FLUSH CATALOG");
    }
    lake.run("DELETE FROM t WHERE n = 20000", "INSERT INTO t (n) VALUES (0)");
    assertExports("SELECT n FROM t");
    lake.run("DELETE FROM t WHERE n > 9000", "ALTER TABLE t ADD COLUMN extra INT DEFAULT 4");
    assertExports("SELECT extra, bird FROM t");
    assertExports("SELECT n, n AS twice, _pos FROM t WHERE n < 5");
  }

  @Test
  void onlyASharedReaderGetsTheCachesMemory() throws SQLException, IOException {
    open("");
    lake.run("CREATE TABLE t AS " + ROWS, "FLUSH CATALOG");
    String query = "SELECT big, bird, price, note FROM t";
    try (ArrowReader one = export(query).sharedReader();
        ArrowReader other = export(query).sharedReader();
        ArrowReader own = export(query).reader()) {
      assertThat(addresses(one))
          .isEqualTo(addresses(other))
          .doesNotContainAnyElementsOf(addresses(own));
      own.getVectorSchemaRoot().getFieldVectors().forEach(FieldVector::reset);
      assertThat(lake.value("SELECT max(big) FROM t")).isEqualTo("36000000000000");
      assertThat(one.loadNextBatch()).isFalse();
      assertThat(
              lake.rows(
                  "SELECT row_count FROM sys.statements WHERE state = 'FINISHED' AND sql_text = '"
                      + query
                      + "'"))
          .containsExactly("9000");
      lake.close();
      assertThat(((BigIntVector) other.getVectorSchemaRoot().getVector(0)).get(8999))
          .isEqualTo(36000000000000L);
      assertThatThrownBy(other::loadNextBatch).isInstanceOf(IOException.class);
    }
  }

  private static List<Long> addresses(ArrowReader reader) throws IOException {
    assertThat(reader.loadNextBatch()).isTrue();
    assertThat(reader.getVectorSchemaRoot().getRowCount()).isEqualTo(9000);
    return reader.getVectorSchemaRoot().getFieldVectors().stream()
        .map(FieldVector::getDataBufferAddress)
        .toList();
  }

  @Test
  void registeringNeedsNoExternalAccess() throws SQLException, IOException {
    open("&external_access=false");
    assertExports(
        "SELECT NULL AS a, X'' AS b, '' AS c, ARRAY[] AS d, ARRAY[NULL] AS e, CAST(X'01' AS BINARY(1)) AS f, INTERVAL '1-2' YEAR TO MONTH AS g");
    assertExports("SELECT 1 AS n WHERE FALSE");
    lake.refuses("SELECT * FROM read_arrow('t.arrow')", "42501", "external_access");
    lake.refuses("COPY INTO 't.arrow' FROM (SELECT 1 AS n)", "42501", "external_access");
  }

  @Test
  void aCancelledScanFails() throws SQLException, IOException {
    open("");
    lake.run("CREATE TABLE t AS SELECT * FROM generate_series(1, 9000)");
    try (Statement statement = lake.connection().createStatement();
        ArrowReader reader = statement.executeQuery("SELECT * FROM t").unwrap(ArrowReader.class)) {
      statement.cancel();
      assertThatThrownBy(reader::loadNextBatch).hasMessageContaining("57014");
    }
  }

  @Test
  void aRegisteredNameHidesATableAndIsReadOnly() throws SQLException, IOException {
    open("");
    lake.run(
        "CREATE TABLE birds AS SELECT 1 AS n",
        "CREATE VIEW seen AS SELECT n FROM birds",
        "CREATE BRANCH b");
    assertThat(lake.rows("SELECT n FROM birds")).containsExactly("1");
    try (InputStream stream = export("SELECT * FROM (VALUES (2), (3)) AS v (n)").stream()) {
      tables.register("Birds", stream);
    }
    assertThat(lake.rows("SELECT n FROM birds")).containsExactly("2", "3");
    assertThat(lake.rows("SELECT n FROM seen")).containsExactly("1");
    assertThat(lake.value("SELECT sum(a.n * birds.n) FROM birds a, birds")).isEqualTo("25");
    lake.refuses("DELETE FROM birds", "42809", "registered");
    lake.refuses("DROP TABLE birds", "42809", "registered");
    assertThat(lake.count("INSERT INTO birds AT BRANCH b SELECT * FROM birds")).isEqualTo(2);
    assertThat(tables.unregister("birds")).isTrue();
    assertThat(tables.unregister("birds")).isFalse();
    assertThat(lake.rows("SELECT n FROM birds")).containsExactly("1");
    assertThatThrownBy(
            () ->
                tables.register(
                    "birds", new ByteArrayInputStream("id,name\n1,heron".getBytes(UTF_8))))
        .hasMessageContaining("no IPC stream");
  }

  @Test
  void aReaderMayReplaceItsDictionary() throws SQLException, IOException {
    open("");
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader reader = new TwoDictionaries(allocator)) {
      tables.register("t", reader);
    }
    assertThat(lake.rows("SELECT * FROM t")).containsExactly("NULL", "heron", "NULL", "ibis");
  }

  private static final class TwoDictionaries extends ArrowReader {
    private final Iterator<String> birds = List.of("heron", "ibis").iterator();

    TwoDictionaries(BufferAllocator allocator) {
      super(allocator);
    }

    @Override
    protected Schema readSchema() {
      FieldType type =
          new FieldType(true, ArrowType.Utf8.INSTANCE, new DictionaryEncoding(7, false, null));
      return new Schema(List.of(new Field("bird", type, null)));
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      if (!birds.hasNext()) {
        return false;
      }
      VectorSchemaRoot root = getVectorSchemaRoot();
      VarCharVector values = (VarCharVector) lookup(7).getVector();
      values.allocateNew();
      values.setSafe(0, birds.next().getBytes(UTF_8));
      values.setValueCount(1);
      ((IntVector) root.getVector(0)).setSafe(1, 0);
      root.setRowCount(2);
      return true;
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    protected void closeReadSource() {}
  }
}
