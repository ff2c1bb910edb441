package dev.anabranch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.config.Product;
import dev.anabranch.storage.config.Property;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConnectionTest extends Database {
  /** Scripting languages and SQL clients call what they find on the object's class. */
  @Test
  void everyMethodCanBeCalledByReflection() throws Exception {
    Map<Class<?>, Object> objects =
        Map.of(
            Connection.class, connection,
            Statement.class, statement,
            PreparedStatement.class, connection.prepareStatement("SELECT 1"),
            DatabaseMetaData.class, connection.getMetaData(),
            ResultSet.class, row("SELECT 1"),
            ResultSetMetaData.class, row("SELECT 1").getMetaData(),
            ParameterMetaData.class,
                connection.prepareStatement("SELECT 1").getParameterMetaData());
    for (var object : objects.entrySet()) {
      for (Method promised : object.getKey().getMethods()) {
        Method found =
            object
                .getValue()
                .getClass()
                .getMethod(promised.getName(), promised.getParameterTypes());
        assertThat(found.canAccess(object.getValue())).as("%s", found).isTrue();
      }
    }
  }

  @Test
  void aTransactionHasSavepointsAndIsSeenAtItsCommit() throws SQLException {
    statement.execute("CREATE TABLE t (v INT)");
    connection.setAutoCommit(false);
    statement.execute("INSERT INTO t VALUES (1)");
    Savepoint mark = connection.setSavepoint("mark");
    statement.execute("INSERT INTO t VALUES (2)");
    connection.rollback(mark);
    try (Connection other = DriverManager.getConnection(url)) {
      assertThat(rows(other.createStatement().executeQuery("SELECT v FROM t"))).isEmpty();
      fails("3B001", () -> other.rollback(mark));
      connection.commit();
      assertThat(rows(other.createStatement().executeQuery("SELECT v FROM t")))
          .containsExactly("1");
    }
    fails("3B001", () -> connection.rollback(mark));
  }

  @Test
  void closingRollsBack() throws SQLException {
    statement.execute("CREATE TABLE t (v INT)");
    try (Connection other = DriverManager.getConnection(url)) {
      other.setAutoCommit(false);
      other.createStatement().execute("INSERT INTO t VALUES (1)");
    }
    assertThat(rows("SELECT v FROM t")).isEmpty();
  }

  @Test
  void aResultKeepsItsRowsWhileTheConnectionWrites() throws SQLException {
    statement.execute("CREATE TABLE t AS SELECT * FROM generate_series(1, 20000) AS s (v)");
    ResultSet before = connection.createStatement().executeQuery("SELECT v FROM t");
    statement.execute("TRUNCATE TABLE t");
    assertThat(rows(before)).hasSize(20_000);
  }

  @Test
  void theCatalogIsTheBranch() throws SQLException {
    statement.execute("CREATE BRANCH dev; USE BRANCH dev");
    assertThat(connection.getCatalog()).isEqualTo("lake@dev");
    connection.setCatalog("lake");
    assertThat(rows("SELECT current_branch()")).containsExactly("main");
  }

  @Test
  void readUncommittedIsRaisedToReadCommitted() throws SQLException {
    assertThat(connection.getTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
    assertThat(connection.getTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
    fails("22023", () -> connection.setTransactionIsolation(Connection.TRANSACTION_NONE));
  }

  @Test
  void theDataSourceTakesPropertiesAndWarnsOfUnknownOnes() throws SQLException {
    AnabranchDataSource source = new AnabranchDataSource(url);
    source.setProperty("read_only", "true");
    source.setProperty("thraeds", "2");
    try (Connection reader = source.getConnection("ada", "unused")) {
      assertThat(reader.getWarnings().getMessage()).contains("Did you mean 'threads'");
      assertThat(rows(reader.createStatement().executeQuery("SELECT current_user")))
          .containsExactly("ada");
      fails("25006", () -> reader.createStatement().execute("CREATE TABLE t (v INT)"));
    }
  }

  @Test
  void theDriverLeavesOtherUrlsAlone() throws SQLException {
    assertThat(new AnabranchDriver().connect("jdbc:other:x", null)).isNull();
  }

  @Test
  void theCallersClassLoaderIsRestored() {
    ClassLoader original = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
    try {
      fails(
          "22012",
          () -> statement.executeQuery("CREATE TABLE t AS SELECT 0 AS v; SELECT 1 / v FROM t"));
      assertThat(Thread.currentThread().getContextClassLoader())
          .isSameAs(ClassLoader.getPlatformClassLoader());
    } finally {
      Thread.currentThread().setContextClassLoader(original);
    }
  }

  @Test
  void theManualListsEveryProperty() throws IOException {
    List<String> manual = Files.readAllLines(Path.of("../docs/connecting.md"));
    List<String> table =
        manual.stream()
            .dropWhile(line -> !line.equals("## Properties"))
            .dropWhile(line -> !line.startsWith("| `"))
            .takeWhile(line -> line.startsWith("|"))
            .map(
                line ->
                    line.replaceFirst("\\| `(.*?)` \\| .*? \\| (.*) \\|", "$1: $2")
                        .replace("`", ""))
            .toList();
    assertThat(table)
        .isEqualTo(
            Arrays.stream(Property.values())
                .map(property -> property.key() + ": " + property.description())
                .toList());
  }

  @Test
  void theVersionIsThePoms() throws IOException {
    assertThat(Files.readString(Path.of("pom.xml")))
        .contains("<version>" + Product.VERSION + "</version>");
  }
}
