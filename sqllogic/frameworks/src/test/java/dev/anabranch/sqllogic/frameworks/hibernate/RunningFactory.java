package dev.anabranch.sqllogic.frameworks.hibernate;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** A session factory and its pool. Closing it closes the warehouse too. */
record RunningFactory(HikariDataSource pool, SessionFactory factory) implements AutoCloseable {
  static RunningFactory start(
      HikariDataSource pool, Map<String, Object> settings, Class<?>... entities) {
    Configuration configuration = new Configuration();
    for (Class<?> entity : entities) {
      configuration.addAnnotatedClass(entity);
    }
    configuration.getProperties().putAll(settings);
    configuration.getProperties().put("hibernate.connection.datasource", pool);
    // Hibernate would otherwise only log a statement that fails.
    configuration.setProperty("hibernate.hbm2ddl.halt_on_error", "true");
    try {
      return new RunningFactory(pool, configuration.buildSessionFactory());
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  void run(Consumer<Session> transaction) {
    factory.inTransaction(transaction);
  }

  <T> T get(Function<Session, T> transaction) {
    return factory.fromTransaction(transaction);
  }

  Object value(String hql) {
    return get(session -> session.createSelectionQuery(hql, Object.class).getSingleResult());
  }

  int change(String hql) {
    return get(session -> session.createMutationQuery(hql).executeUpdate());
  }

  @Override
  public void close() {
    try (pool) {
      factory.close();
    }
  }
}
