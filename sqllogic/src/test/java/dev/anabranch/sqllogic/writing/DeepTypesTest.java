package dev.anabranch.sqllogic.writing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A type at the limit of nesting works everywhere, and a deeper one is refused everywhere. */
class DeepTypesTest {
  private static final int LIMIT = 100;

  enum Nest {
    ARRAY("ARRAY<%s>", "ARRAY[%s]", "[1]"),
    MAP("MAP<VARCHAR, %s>", "MAP['k', %s]", "['k']"),
    STRUCT("STRUCT<f %s>", "named_struct('f', %s)", ".f");

    private final String type;
    private final String value;
    private final String step;

    Nest(String type, String value, String step) {
      this.type = type;
      this.value = value;
      this.step = step;
    }
  }

  @TempDir private Path folder;
  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:anabranch:" + folder.resolve("lake"));
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  private static String wrap(String form, String core, int levels) {
    return levels == 0 ? core : form.formatted(wrap(form, core, levels - 1));
  }

  private void run(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private List<String> column(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        rows.getObject(1);
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  @ParameterizedTest
  @EnumSource
  void aTypeAtTheLimitWorks(Nest nest) throws Exception {
    run(
        "CREATE TABLE t (id INT PRIMARY KEY, v " + wrap(nest.type, "INT", LIMIT) + ")",
        "INSERT INTO t VALUES (1, " + wrap(nest.value, "7", LIMIT) + "), (2, NULL), (3, NULL)",
        "CREATE BRANCH b",
        "UPDATE t AT BRANCH b SET v = " + wrap(nest.value, "8", LIMIT) + " WHERE id = 2",
        "DELETE FROM t WHERE id = 3",
        "MERGE BRANCH b INTO main",
        "OPTIMIZE TABLE t",
        "CREATE VIEW seen AS SELECT * FROM t",
        "CREATE TABLE copied AS SELECT * FROM seen");
    connection.close();
    connect();
    List<String> values = column("SELECT v FROM copied ORDER BY id");
    assertThat(column("SELECT (v)" + nest.step.repeat(LIMIT) + " FROM t ORDER BY id"))
        .containsExactly("7", "8");
    assertThat(column("SELECT DISTINCT v FROM t")).containsExactlyInAnyOrderElementsOf(values);
    for (String file : List.of("out.parquet", "out.json")) {
      run(
          "COPY INTO '" + folder.resolve(file) + "' FROM (TABLE t)",
          "TRUNCATE TABLE copied",
          "COPY INTO copied FROM '" + folder.resolve(file) + "'");
      assertThat(column("SELECT v FROM copied ORDER BY id")).isEqualTo(values);
    }
    String definition = column("SHOW CREATE TABLE copied").get(0);
    run("DROP TABLE copied", definition);
    try (Statement statement = connection.createStatement();
        ArrowReader reader =
            statement.executeQuery("SELECT v FROM t WHERE id = 1").unwrap(ArrowReader.class)) {
      assertThat(reader.loadNextBatch()).isTrue();
      assertThat(reader.getVectorSchemaRoot().getVector(0).getObject(0).toString()).contains("7");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDeeperTypeIsRefused(Nest nest) throws SQLException {
    String type = wrap(nest.type, "INT", LIMIT + 1);
    String query = "SELECT " + wrap(nest.value, "7", LIMIT + 1) + " AS v";
    Path export = folder.resolve("out.parquet");
    run("CREATE TABLE t (id INT)");
    List<String> log = column("SHOW LOG");
    for (String sql :
        List.of(
            "CREATE TABLE u (v " + type + ")",
            "CREATE TABLE u AS " + query,
            "CREATE VIEW u AS " + query,
            "ALTER TABLE t ADD COLUMN v " + type,
            "COPY INTO '" + export + "' FROM (" + query + ")")) {
      SQLException error = catchThrowableOfType(SQLException.class, () -> run(sql));
      assertThat((Throwable) error).as(sql).hasMessageContainingAll("'v'", "limit is 100");
      assertThat(error.getSQLState()).isEqualTo("54001");
    }
    assertThat(column("SHOW LOG")).isEqualTo(log);
    assertThat(export).doesNotExist();
  }
}
