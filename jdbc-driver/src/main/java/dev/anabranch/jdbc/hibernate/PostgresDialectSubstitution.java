package dev.anabranch.jdbc.hibernate;

import dev.anabranch.storage.config.Product;
import java.util.HashMap;
import java.util.Map;
import org.hibernate.boot.registry.StandardServiceInitiator;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.dialect.Dialect;
import org.hibernate.engine.jdbc.dialect.internal.DialectFactoryImpl;
import org.hibernate.engine.jdbc.dialect.spi.DialectFactory;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfoSource;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Gives {@link AnabranchDialect} to an application that names {@code PostgreSQLDialect} and
 * connects to Anabranch. That dialect reads {@code pg_catalog}, keeps LOBs as {@code oid}s and
 * writes from {@code WITH}, and it has no setting to stop it.
 */
public final class PostgresDialectSubstitution implements ServiceContributor {
  @Override
  public void contribute(StandardServiceRegistryBuilder registry) {
    Object dialect = registry.getSettings().get(AvailableSettings.DIALECT);
    String name =
        dialect instanceof Class<?> type ? type.getName() : String.valueOf(dialect).strip();
    if (name.equals("org.hibernate.dialect.PostgreSQLDialect") || name.equals("PostgreSQL")) {
      registry.addInitiator(new Initiator());
    }
  }

  private static final class Initiator implements StandardServiceInitiator<DialectFactory> {
    @Override
    public Class<DialectFactory> getServiceInitiated() {
      return DialectFactory.class;
    }

    @Override
    public DialectFactory initiateService(
        Map<String, Object> settings, ServiceRegistryImplementor registry) {
      return new Factory();
    }
  }

  private static final class Factory extends DialectFactoryImpl {
    @Override
    public Dialect buildDialect(
        Map<String, Object> settings, @Nullable DialectResolutionInfoSource database) {
      if (database == null
          || !Product.NAME.equals(database.getDialectResolutionInfo().getDriverName())) {
        return super.buildDialect(settings, database);
      }
      Map<String, Object> ours = new HashMap<>(settings);
      ours.put(AvailableSettings.DIALECT, new AnabranchDialect());
      return super.buildDialect(ours, database);
    }
  }
}
