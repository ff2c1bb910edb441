package dev.anabranch.sqllogic.frameworks.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.sqllogic.frameworks.PostgresServer;
import jakarta.persistence.EntityManagerFactory;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.support.TransactionTemplate;

@Tag("servers")
class BootJpaIT {
  private static final String UPDATE = "spring.jpa.hibernate.ddl-auto=update";

  private static ConfigurableApplicationContext start(String url, String... properties) {
    return new SpringApplicationBuilder(LibraryApplication.class)
        .properties("spring.datasource.url=" + url)
        .properties(properties)
        .run();
  }

  private static void startTwice(String url, String... properties) {
    for (int run = 1; run <= 2; run++) {
      try (ConfigurableApplicationContext library = start(url, properties)) {
        Books books = library.getBean(Books.class);
        books.save(new Book("Volume " + run));
        assertThat(books.countByTitleStartingWithIgnoreCase("vol")).isEqualTo(run);
        assertThatThrownBy(() -> books.save(new Book("Volume 1")))
            .isInstanceOf(DataIntegrityViolationException.class);
      }
    }
  }

  @Test
  void theUrlIsEnough(@TempDir Path folder) {
    startTwice("jdbc:anabranch:" + folder, UPDATE);
  }

  @Test
  void settingsForPostgresMayStay(@TempDir Path folder) throws Exception {
    String[] postgres = {
      UPDATE,
      "spring.datasource.driver-class-name=org.postgresql.Driver",
      "spring.jpa.database=postgresql"
    };
    startTwice("jdbc:anabranch:" + folder, postgres);
    startTwice(PostgresServer.newDatabase(), postgres);
  }

  @Test
  void anotherDatabaseIsLeftAlone() throws Exception {
    try (ConfigurableApplicationContext library = start(PostgresServer.newDatabase())) {
      assertThat(library.getEnvironment().getPropertySources())
          .noneMatch(source -> source.getName().startsWith("anabranch"));
      assertThat(
              library
                  .getBean(EntityManagerFactory.class)
                  .unwrap(SessionFactoryImplementor.class)
                  .getJdbcServices()
                  .getDialect())
          .isExactlyInstanceOf(PostgreSQLDialect.class);
    }
  }

  @Test
  void onlyAWarehouseInMemoryGetsItsTablesUnasked(@TempDir Path folder) {
    try (ConfigurableApplicationContext library = start("jdbc:anabranch:mem:unasked")) {
      assertThat(library.getBean(Books.class).count()).isZero();
    }
    try (ConfigurableApplicationContext library = start("jdbc:anabranch:" + folder)) {
      assertThatThrownBy(library.getBean(Books.class)::count).hasMessageContaining("book");
    }
  }

  @Test
  void aTransactionChoosesItsLevel() {
    try (ConfigurableApplicationContext library =
        start("jdbc:anabranch:mem:levels", "spring.datasource.hikari.maximum-pool-size=1")) {
      assertThat(
              Stream.of(
                      Isolation.DEFAULT,
                      Isolation.REPEATABLE_READ,
                      Isolation.DEFAULT,
                      Isolation.SERIALIZABLE,
                      Isolation.DEFAULT)
                  .map(asked -> levelIn(library, asked)))
          .containsExactly(
              "read committed",
              "repeatable read",
              "read committed",
              "serializable",
              "read committed");
      assertThat(level(library)).isEqualTo("repeatable read");
    }
  }

  private static String levelIn(ConfigurableApplicationContext library, Isolation asked) {
    TransactionTemplate transaction =
        new TransactionTemplate(library.getBean(PlatformTransactionManager.class));
    transaction.setIsolationLevel(asked.value());
    return transaction.execute(status -> level(library));
  }

  private static String level(ConfigurableApplicationContext library) {
    return library
        .getBean(JdbcTemplate.class)
        .queryForObject("SHOW transaction_isolation", String.class);
  }
}
