package dev.anabranch.sqllogic.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class HikariIT extends Shop {
  private static final String POT = "SELECT price FROM products WHERE name = 'pot'";

  private HikariConfig poolOf(int connections) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(connections);
    return config;
  }

  private static String value(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      assertThat(result.next()).isTrue();
      return result.getString(1);
    }
  }

  @Test
  void borrowersOnManyThreadsLoseNoUpdate() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(6);
    try (HikariDataSource pool = new HikariDataSource(poolOf(3))) {
      Callable<Integer> raise =
          () -> {
            try (Connection connection = pool.getConnection();
                PreparedStatement update =
                    connection.prepareStatement(
                        "UPDATE products SET price = price + 1 WHERE name = ?")) {
              update.setString(1, "pot");
              return update.executeUpdate();
            }
          };
      for (Future<Integer> count : threads.invokeAll(Collections.nCopies(12, raise))) {
        assertThat(count.get()).isOne();
      }
      try (Connection connection = pool.getConnection()) {
        assertThat(value(connection, POT)).isEqualTo("36.00");
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void theNextBorrowerInheritsNothing() throws SQLException {
    HikariConfig config = poolOf(1);
    config.setCatalog("lake");
    try (HikariDataSource pool = new HikariDataSource(config)) {
      try (Connection first = pool.getConnection()) {
        first.setCatalog("lake@sale");
        assertThat(value(first, POT)).isEqualTo("19.00");
        first.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
        first.setAutoCommit(false);
        first.createStatement().execute("DELETE FROM products");
      }
      try (Connection second = pool.getConnection()) {
        assertThat(second.getAutoCommit()).isTrue();
        assertThat(second.getTransactionIsolation())
            .isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
        assertThat(value(second, POT)).isEqualTo("24.00");
        assertThat(value(second, "SELECT count(*) FROM products AT BRANCH sale")).isEqualTo("2");
      }
    }
  }

  @Test
  void aPoolWithoutAutoCommitStartsEachBorrowerAtTheNewestState() throws SQLException {
    HikariConfig config = poolOf(1);
    config.setAutoCommit(false);
    config.setSchema("public");
    config.setCatalog("lake");
    try (HikariDataSource pool = new HikariDataSource(config);
        HikariDataSource other = new HikariDataSource(poolOf(1));
        Connection writer = other.getConnection()) {
      for (int price = 1; price <= 2; price++) {
        pool.getConnection().close();
        writer.createStatement().execute("UPDATE products SET price = " + price);
        try (Connection reader = pool.getConnection()) {
          assertThat(value(reader, POT)).isEqualTo(price + ".00");
        }
      }
    }
  }

  @Test
  void theDataSourceIsConfiguredAsABean() throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setDataSourceClassName("dev.anabranch.jdbc.AnabranchDataSource");
    config.addDataSourceProperty("url", url + "&branch=sale");
    config.addDataSourceProperty("user", "till");
    config.addDataSourceProperty("password", "unused");
    config.setReadOnly(true);
    config.setMaximumPoolSize(1);
    try (HikariDataSource pool = new HikariDataSource(config);
        Connection connection = pool.getConnection()) {
      assertThat(connection.getMetaData().getUserName()).isEqualTo("till");
      assertThat(value(connection, POT)).isEqualTo("19.00");
      assertThatThrownBy(() -> connection.createStatement().execute("DELETE FROM products"))
          .hasFieldOrPropertyWithValue("SQLState", "25006");
    }
  }
}
