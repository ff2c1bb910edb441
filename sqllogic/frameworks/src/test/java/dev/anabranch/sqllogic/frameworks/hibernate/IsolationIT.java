package dev.anabranch.sqllogic.frameworks.hibernate;

import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static java.sql.Connection.TRANSACTION_SERIALIZABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.hibernate.engine.jdbc.connections.spi.AbstractDataSourceBasedMultiTenantConnectionProviderImpl;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Who chooses a session's level. Each pool has one connection, so every borrower gets the same. */
@Tag("servers")
class IsolationIT {
  private static HikariDataSource pool(String properties) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:anabranch:mem:" + properties);
    pool.setMaximumPoolSize(1);
    return pool;
  }

  private static int levelOf(SessionFactory factory) {
    return factory.fromTransaction(
        session -> session.doReturningWork(Connection::getTransactionIsolation));
  }

  private static void assertLevels(
      HikariDataSource pool, Map<String, Object> settings, int hibernate, int plain)
      throws SQLException {
    try (RunningFactory running = RunningFactory.start(pool, settings)) {
      for (int twice = 0; twice < 2; twice++) {
        assertThat(levelOf(running.factory())).isEqualTo(hibernate);
        try (Connection connection = pool.getConnection()) {
          assertThat(connection.getTransactionIsolation()).isEqualTo(plain);
          // The pool now resets the level through the setter.
          connection.setTransactionIsolation(TRANSACTION_SERIALIZABLE);
        }
      }
    }
  }

  @Test
  void onlyHibernateReadsCommitted() throws SQLException {
    assertLevels(pool(""), Map.of(), TRANSACTION_READ_COMMITTED, TRANSACTION_REPEATABLE_READ);
  }

  @Test
  void alsoWithoutMetadataOrAutoCommit() throws SQLException {
    HikariDataSource pool = pool("");
    pool.setAutoCommit(false);
    assertLevels(
        pool,
        Map.of(
            "hibernate.boot.allow_jdbc_metadata_access",
            "false",
            "hibernate.dialect",
            "dev.anabranch.jdbc.hibernate.AnabranchDialect"),
        TRANSACTION_READ_COMMITTED,
        TRANSACTION_REPEATABLE_READ);
  }

  @Test
  void theUrlChooses() throws SQLException {
    assertLevels(
        pool("?isolation=snapshot"),
        Map.of(),
        TRANSACTION_REPEATABLE_READ,
        TRANSACTION_REPEATABLE_READ);
  }

  @Test
  void hibernatesSettingChooses() throws SQLException {
    assertLevels(
        pool(""),
        Map.of("hibernate.connection.isolation", "REPEATABLE_READ"),
        TRANSACTION_REPEATABLE_READ,
        TRANSACTION_REPEATABLE_READ);
    assertLevels(
        pool(""),
        Map.of("hibernate.connection.isolation", "8"),
        TRANSACTION_SERIALIZABLE,
        TRANSACTION_REPEATABLE_READ);
  }

  @Test
  void thePoolChooses() throws SQLException {
    HikariDataSource pool = pool("");
    pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
    assertLevels(pool, Map.of(), TRANSACTION_REPEATABLE_READ, TRANSACTION_REPEATABLE_READ);
  }

  @Test
  void hibernatesOwnPoolIsServedAndClosed() throws SQLException {
    Connection pooled;
    try (SessionFactory factory =
        new Configuration()
            .setProperty("jakarta.persistence.jdbc.url", "jdbc:anabranch:mem:")
            .buildSessionFactory()) {
      assertThat(levelOf(factory)).isEqualTo(TRANSACTION_READ_COMMITTED);
      pooled =
          factory.fromTransaction(session -> session.doReturningWork(connection -> connection));
    }
    assertThat(pooled.isClosed()).isTrue();
  }

  @Test
  void aTenantsSessionReadsCommittedToo() {
    try (HikariDataSource pool = pool("");
        SessionFactory factory = tenantsOf(pool);
        Session session = factory.withOptions().tenantIdentifier((Object) "acme").openSession()) {
      assertThat(session.doReturningWork(Connection::getTransactionIsolation))
          .isEqualTo(TRANSACTION_READ_COMMITTED);
    }
  }

  private static SessionFactory tenantsOf(DataSource pool) {
    Configuration configuration = new Configuration();
    configuration
        .getProperties()
        .put(
            "hibernate.multi_tenant_connection_provider",
            new AbstractDataSourceBasedMultiTenantConnectionProviderImpl<String>() {
              @Override
              protected DataSource selectAnyDataSource() {
                return pool;
              }

              @Override
              protected DataSource selectDataSource(String tenant) {
                return pool;
              }
            });
    return configuration.buildSessionFactory();
  }
}
