package dev.anabranch.jdbc.hibernate;

import dev.anabranch.storage.config.Product;
import org.hibernate.dialect.Dialect;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolver;
import org.jspecify.annotations.Nullable;

/** Chooses {@link AnabranchDialect} by the product's name. Hibernate asks it of every database. */
public final class AnabranchDialectResolver implements DialectResolver {
  @Override
  public @Nullable Dialect resolveDialect(DialectResolutionInfo info) {
    return Product.NAME.equals(info.getDatabaseName()) ? new AnabranchDialect() : null;
  }
}
