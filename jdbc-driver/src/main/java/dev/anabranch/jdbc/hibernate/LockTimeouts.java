package dev.anabranch.jdbc.hibernate;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.ResultSet;
import java.sql.Statement;
import org.hibernate.JDBCException;
import org.hibernate.LockMode;
import org.hibernate.LockOptions;
import org.hibernate.dialect.lock.LockingStrategy;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.jdbc.internal.JdbcServicesImpl;
import org.hibernate.engine.jdbc.spi.JdbcServices;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.service.spi.ServiceBinding;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.hibernate.sql.exec.spi.ExecutionContext;
import org.hibernate.sql.exec.spi.JdbcSelectExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Sets {@code lock_timeout} around a query that locks with a time-out. Hibernate 7.2 sets it only
 * once the query has returned, so the query would wait without end.
 */
final class LockTimeouts implements InvocationHandler {
  private final JdbcSelectExecutor executor;

  private LockTimeouts(JdbcSelectExecutor executor) {
    this.executor = executor;
  }

  static void install(ServiceRegistry services) {
    if (!(services instanceof ServiceRegistryImplementor registry)) {
      return;
    }
    ServiceBinding<JdbcServices> binding = registry.locateServiceBinding(JdbcServices.class);
    // Any other class is ours already, or the application's own.
    if (binding != null
        && binding.getService() != null
        && binding.getService().getClass() == JdbcServicesImpl.class) {
      TimedServices timed = new TimedServices();
      timed.injectServices(registry);
      timed.configure(registry.requireService(ConfigurationService.class).getSettings());
      binding.setService(timed);
    }
  }

  /** The query of {@code lock(entity)} does not carry its time-out. */
  @SuppressWarnings(
      "deprecation") // Hibernate still calls this overload, and the others lead to it.
  static LockingStrategy around(LockingStrategy strategy) {
    return new LockingStrategy() {
      @Override
      public void lock(
          Object id,
          Object version,
          Object entity,
          int milliseconds,
          SharedSessionContractImplementor session) {
        String former = milliseconds > 0 ? replace(session, Integer.toString(milliseconds)) : null;
        try {
          strategy.lock(id, version, entity, milliseconds, session);
        } finally {
          if (former != null) {
            restore(session, former);
          }
        }
      }
    };
  }

  private static final class TimedServices extends JdbcServicesImpl {
    // A dynamic proxy, because the executor's methods differ between Hibernate's versions.
    private final JdbcSelectExecutor timed =
        (JdbcSelectExecutor)
            Proxy.newProxyInstance(
                JdbcSelectExecutor.class.getClassLoader(),
                new Class<?>[] {JdbcSelectExecutor.class},
                new LockTimeouts(super.getJdbcSelectExecutor()));

    @Override
    public JdbcSelectExecutor getJdbcSelectExecutor() {
      return timed;
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    for (int i = 0; arguments != null && i < arguments.length; i++) {
      if (arguments[i] instanceof ExecutionContext context
          && millisecondsOf(context.getQueryOptions()) > 0) {
        String former =
            replace(
                context.getSession(), Integer.toString(millisecondsOf(context.getQueryOptions())));
        try {
          return forward(method, arguments);
        } finally {
          restore(context.getSession(), former);
        }
      }
    }
    return forward(method, arguments);
  }

  private @Nullable Object forward(Method method, Object @Nullable [] arguments) throws Throwable {
    try {
      return method.invoke(executor, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  @SuppressWarnings({"deprecation", "removal"}) // Hibernate 6 has no other way to ask.
  private static int millisecondsOf(@Nullable QueryOptions query) {
    LockOptions lock = query == null ? null : query.getLockOptions();
    return lock != null && lock.getLockMode().greaterThan(LockMode.OPTIMISTIC_FORCE_INCREMENT)
        ? lock.getTimeOut()
        : 0;
  }

  private static void restore(SharedSessionContractImplementor session, String former) {
    try {
      replace(session, former);
    } catch (JDBCException ignored) {
      // The transaction has failed, and its end undoes the setting.
    }
  }

  /** Returns the value that it had. */
  private static String replace(SharedSessionContractImplementor session, String timeout) {
    return session.doReturningWork(
        connection -> {
          try (Statement statement = connection.createStatement();
              ResultSet former = statement.executeQuery("SHOW lock_timeout")) {
            former.next();
            String value = former.getString(1);
            statement.execute("SET LOCAL lock_timeout = '" + timeout + "'");
            return value;
          }
        });
  }
}
