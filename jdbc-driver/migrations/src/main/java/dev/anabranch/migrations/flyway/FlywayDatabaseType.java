package dev.anabranch.migrations.flyway;

import dev.anabranch.migrations.support.DriverNames;
import java.sql.Connection;
import java.sql.Types;
import java.util.regex.Pattern;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.BaseDatabaseType;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParsingContext;
import org.jspecify.annotations.Nullable;

/** Tells Flyway which URLs and connections are Anabranch's. */
public final class FlywayDatabaseType extends BaseDatabaseType {
  /** All of them, since any store or catalog may have a secret among its own. */
  private static final Pattern PROPERTIES = Pattern.compile("^jdbc:anabranch:[^?]*\\?(.+)");

  @Override
  public String getName() {
    return DriverNames.PRODUCT;
  }

  @Override
  public int getNullType() {
    return Types.NULL;
  }

  @Override
  public boolean handlesJDBCUrl(String url) {
    return url.startsWith(DriverNames.URL_PREFIX);
  }

  @Override
  public String getDriverClass(String url, ClassLoader classLoader) {
    return DriverNames.DRIVER_CLASS;
  }

  @Override
  public boolean handlesDatabaseProductNameAndVersion(
      String product, String version, Connection connection) {
    // Flyway appends the version to the name.
    return product.startsWith(DriverNames.PRODUCT);
  }

  /** Flyway prints URLs, and masks the first group of each match. */
  @Override
  public Pattern getJDBCCredentialsPattern() {
    return PROPERTIES;
  }

  @Override
  public Database<?> createDatabase(
      Configuration configuration,
      JdbcConnectionFactory connections,
      @Nullable StatementInterceptor interceptor) {
    return new FlywayDatabase(configuration, connections, interceptor);
  }

  @Override
  public Parser createParser(
      Configuration configuration, ResourceProvider resources, ParsingContext context) {
    return new FlywayParser(configuration, context);
  }
}
