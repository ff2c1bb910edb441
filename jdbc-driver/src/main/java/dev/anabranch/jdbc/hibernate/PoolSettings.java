package dev.anabranch.jdbc.hibernate;

import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Asks a pool whether it was given a level of isolation. Its connections cannot tell: HikariCP does
 * not set a level that is the driver's default, and does set it on a connection that comes back
 * changed.
 */
final class PoolSettings {
  private PoolSettings() {}

  static boolean haveIsolation(DataSource source) {
    Object pool = unwrapped(source);
    // HikariCP's getter, and then that of DBCP and of Tomcat's pool.
    return read(pool, "getTransactionIsolation") instanceof String
        || (read(pool, "getDefaultTransactionIsolation") instanceof Integer level && level > 0);
  }

  private static Object unwrapped(DataSource source) {
    try {
      Class<?> hikari =
          Class.forName(
              "com.zaxxer.hikari.HikariDataSource", false, source.getClass().getClassLoader());
      return source.isWrapperFor(hikari) ? source.unwrap(hikari) : source;
    } catch (ClassNotFoundException | SQLException | RuntimeException e) {
      // A router may have no target until a tenant is known.
      return source;
    }
  }

  private static @Nullable Object read(Object pool, String getter) {
    try {
      return pool.getClass().getMethod(getter).invoke(pool);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }
}
