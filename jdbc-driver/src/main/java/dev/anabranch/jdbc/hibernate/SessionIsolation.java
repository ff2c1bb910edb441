package dev.anabranch.jdbc.hibernate;

import dev.anabranch.jdbc.connection.AnabranchConnection;
import dev.anabranch.storage.error.SqlState;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import javax.sql.DataSource;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.jdbc.connections.internal.ConnectionProviderInitiator;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.jdbc.connections.spi.MultiTenantConnectionProvider;
import org.hibernate.service.Service;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.service.spi.ServiceBinding;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.hibernate.service.spi.Stoppable;
import org.hibernate.service.spi.Wrapped;
import org.jspecify.annotations.Nullable;

/**
 * Stands before Hibernate's provider of connections, and keeps each one at {@code READ COMMITTED}
 * for as long as a session holds it. Hibernate's locks and version checks assume that level. Other
 * users of the pool get the connection as it was, and a level that is set for one transaction comes
 * later, and so wins.
 *
 * <p>It is a dynamic proxy because the providers' methods differ between Hibernate's versions.
 */
final class SessionIsolation implements InvocationHandler {
  private final Service provider;

  /**
   * {@code hibernate.connection.isolation}, which Hibernate itself ignores with a {@link
   * DataSource}.
   */
  private final @Nullable Integer configured;

  private final boolean poolHasLevel;
  private final Map<Connection, Integer> formerLevels =
      Collections.synchronizedMap(new WeakHashMap<>());

  private SessionIsolation(Service provider, Map<String, Object> settings) {
    this.provider = provider;
    this.configured = ConnectionProviderInitiator.extractIsolation(settings);
    this.poolHasLevel =
        provider instanceof Wrapped wrapper
            && wrapper.isUnwrappableAs(DataSource.class)
            && PoolSettings.haveIsolation(wrapper.unwrap(DataSource.class));
  }

  static void install(ServiceRegistry services) {
    if (services instanceof ServiceRegistryImplementor registry) {
      install(registry, ConnectionProvider.class);
      install(registry, MultiTenantConnectionProvider.class);
    }
  }

  private static <S extends Service> void install(
      ServiceRegistryImplementor registry, Class<S> role) {
    ServiceBinding<S> binding = registry.locateServiceBinding(role);
    // Of the two roles, the one that is not in use has no service.
    if (binding == null || registry.getService(role) == null) {
      return;
    }
    S provider = binding.getService();
    if (Proxy.isProxyClass(provider.getClass())
        && Proxy.getInvocationHandler(provider) instanceof SessionIsolation) {
      return;
    }
    Class<?>[] roles =
        provider instanceof Stoppable
            ? new Class<?>[] {role, Stoppable.class}
            : new Class<?>[] {role};
    SessionIsolation handler =
        new SessionIsolation(
            provider, registry.requireService(ConfigurationService.class).getSettings());
    binding.setService(role.cast(Proxy.newProxyInstance(role.getClassLoader(), roles, handler)));
  }

  /**
   * A provider's methods return a connection to lend it, and take one as their last argument to
   * have it back.
   */
  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (arguments != null && arguments[arguments.length - 1] instanceof Connection returned) {
      restore(returned);
    }
    Object result;
    try {
      result = method.invoke(provider, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
    if (result instanceof Connection lent) {
      try {
        prepare(lent);
      } catch (SQLException e) {
        try (lent) {
          throw e;
        }
      }
    }
    return result;
  }

  private void prepare(Connection connection) throws SQLException {
    if (!connection.isWrapperFor(AnabranchConnection.class)) {
      return;
    }
    int present = connection.getTransactionIsolation();
    boolean chosen =
        poolHasLevel
            || present != Connection.TRANSACTION_REPEATABLE_READ
            || connection.unwrap(AnabranchConnection.class).hasIsolationProperty();
    int wanted =
        configured != null ? configured : chosen ? present : Connection.TRANSACTION_READ_COMMITTED;
    if (wanted == present) {
      return;
    }
    try {
      connection.setTransactionIsolation(wanted);
      formerLevels.put(connection, present);
    } catch (SQLException e) {
      // A session that joins another's transaction runs at that one's level.
      if (!SqlState.TRANSACTION_ACTIVE.code().equals(e.getSQLState())) {
        throw e;
      }
    }
  }

  private void restore(Connection connection) {
    Integer former = formerLevels.remove(connection);
    try {
      if (former != null) {
        connection.setTransactionIsolation(former);
      }
    } catch (SQLException ignored) {
      // It is closed, or in a transaction that the pool will end. Either way the pool must have it
      // back.
    }
  }
}
