package dev.anabranch.jdbc.spring;

import dev.anabranch.storage.config.Product;
import java.util.Optional;
import org.springframework.data.jdbc.core.dialect.DialectResolver;
import org.springframework.data.jdbc.core.dialect.JdbcPostgresDialect;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;

/** Has Spring Data JDBC speak to Anabranch as it does to PostgreSQL. */
public final class DataJdbcDialectProvider implements DialectResolver.JdbcDialectProvider {
  @Override
  public Optional<Dialect> getDialect(JdbcOperations database) {
    ConnectionCallback<String> product =
        connection -> connection.getMetaData().getDatabaseProductName();
    return Product.NAME.equals(database.execute(product))
        ? Optional.of(JdbcPostgresDialect.INSTANCE)
        : Optional.empty();
  }
}
