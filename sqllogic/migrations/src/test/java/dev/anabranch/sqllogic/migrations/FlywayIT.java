package dev.anabranch.sqllogic.migrations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationState;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.internal.database.DatabaseTypeRegister;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FlywayIT extends OnDisk {
  @BeforeEach
  void writeFirstMigration() throws IOException {
    write(
        "V1__shop.sql",
        """
        -- Neither this; nor those in strings end a statement.
        SET client_min_messages = warning;
        CREATE SEQUENCE order_ids START WITH 100;
        CREATE TABLE products (id BIGSERIAL PRIMARY KEY, name TEXT NOT NULL UNIQUE, `a;b` INT);
        CREATE TABLE orders (
          id BIGINT PRIMARY KEY DEFAULT nextval('order_ids'),
          product BIGINT NOT NULL REFERENCES products ON DELETE CASCADE);
        CREATE INDEX ON orders (product);
        CREATE VIEW sold AS SELECT name FROM products p JOIN orders o ON o.product = p.id;
        INSERT INTO products (name) VALUES ('pot; large'), (E'cook\\'s; knife');
        INSERT INTO orders (product) SELECT CASE WHEN id > 0 THEN id END FROM products;
        """);
  }

  private FluentConfiguration configure(String url) {
    return Flyway.configure()
        .dataSource(url, null, null)
        .locations("filesystem:" + scripts())
        .cleanDisabled(false);
  }

  private Flyway flyway() {
    return configure(url()).load();
  }

  @Test
  void aSecondStartHasNothingToDo() throws Exception {
    assertThat(flyway().info().pending()).hasSize(1);
    assertThat(flyway().migrate().migrationsExecuted).isEqualTo(1);
    assertThat(flyway().migrate().migrationsExecuted).isZero();
    flyway().validate();
    assertThat(flyway().info().all())
        .extracting(MigrationInfo::getState)
        .containsExactly(MigrationState.SUCCESS);
    assertThat(rows("SELECT * FROM sold")).containsExactlyInAnyOrder("pot; large", "cook's; knife");
    assertNoLock();
  }

  @Test
  void aMigrationAndItsHistoryAreOneCommit() throws Exception {
    flyway().migrate();
    assertThat(rows("SELECT count(*) FROM flyway_schema_history AT REF main~1"))
        .containsExactly("0");
    assertThat(rows("SHOW TABLES AT REF main~1")).singleElement().asString().contains("flyway");
  }

  @Test
  void aFailedMigrationLeavesNothing() throws Exception {
    write("V2__bad.sql", "CREATE TABLE half (x INT); INSERT INTO orders (product) VALUES (99);");
    assertThatThrownBy(flyway()::migrate).hasMessageContaining("23503");
    assertThat(objects()).contains("public.orders").doesNotContain("public.half");
    assertNoLock();

    write("V2__bad.sql", "CREATE TABLE half (x INT);");
    assertThat(flyway().migrate().migrationsExecuted).isEqualTo(1);
  }

  @Test
  void aFailedGroupLeavesNothing() throws Exception {
    write("V2__bad.sql", "SELECT 1 / 0;");
    assertThatThrownBy(configure(url()).group(true).load()::migrate).hasMessageContaining("22012");
    assertThat(objects()).containsExactly("public.flyway_schema_history");
  }

  @Test
  void repairMendsChecksumsAndFailures() throws Exception {
    write("V2__one.sql", "SELECT 1;");
    write("V3__branch.sql", "DROP BRANCH missing;");
    assertThatThrownBy(flyway()::migrate).hasMessageContaining("42704");
    write("V2__one.sql", "SELECT 2;");
    write("V3__branch.sql", "DROP BRANCH IF EXISTS missing;");
    assertThat(flyway().validateWithResult().invalidMigrations).hasSize(2);

    flyway().repair();
    assertThat(flyway().migrate().migrationsExecuted).isEqualTo(1);
    flyway().validate();
  }

  @Test
  void aBaselineAdoptsAnExistingSchema() throws Exception {
    execute("CREATE TABLE products (id INT)");
    write("V2__more.sql", "ALTER TABLE products ADD COLUMN name TEXT;");
    assertThatThrownBy(flyway()::migrate).hasMessageContaining("non-empty schema");
    flyway().baseline();
    flyway().migrate();
    assertThat(rows("SELECT version, type FROM flyway_schema_history"))
        .containsExactlyInAnyOrder("1, BASELINE", "2, SQL");
  }

  @Test
  void repeatableAndJavaMigrationsRun() throws Exception {
    write("R__count.sql", "CREATE OR REPLACE VIEW total AS SELECT count(*) n FROM products;");
    Flyway flyway = configure(url()).javaMigrations(new V2__Cups()).load();
    assertThat(flyway.migrate().migrationsExecuted).isEqualTo(3);
    assertThat(rows("SELECT n FROM total")).containsExactly("3");

    write("R__count.sql", "CREATE OR REPLACE VIEW total AS SELECT -count(*) n FROM products;");
    assertThat(flyway.migrate().migrationsExecuted).isEqualTo(1);
    assertThat(rows("SELECT n FROM total")).containsExactly("-3");
  }

  private static final class V2__Cups extends BaseJavaMigration {
    @Override
    public void migrate(Context context) throws SQLException {
      try (Statement statement = context.getConnection().createStatement()) {
        statement.execute("INSERT INTO products (name) VALUES ('cup')");
      }
    }
  }

  @Test
  void aMigratorThatHasLostItsLockCommitsNothing() throws Exception {
    flyway().migrate();
    System.setProperty("anabranch.migration.lease", "2");
    try {
      assertThatThrownBy(configure(url()).javaMigrations(new V2__Robbed()).load()::migrate)
          .hasMessageContaining("55P03");
    } finally {
      System.clearProperty("anabranch.migration.lease");
    }
    assertThat(rows("SELECT count(*) FROM products")).containsExactly("2");
    assertThat(flyway().info().applied()).hasSize(1);
  }

  private final class V2__Robbed extends BaseJavaMigration {
    @Override
    public void migrate(Context context) throws Exception {
      new V2__Cups().migrate(context);
      String lock = rows("SELECT refName FROM sys.refs WHERE refName <> 'main'").get(0);
      execute("DROP BRANCH \"" + lock + "\" FORCE");
      // No other migrator could take over sooner.
      Thread.sleep(2000);
    }
  }

  @Test
  void branchCommandsRunOutsideATransaction() throws Exception {
    write("V2__tag.sql", "CREATE TAG before-3;");
    write(
        "V3__staged.sql",
        """
        CREATE BRANCH staged;
        USE BRANCH staged;
        INSERT INTO products (name) VALUES ('cup');
        MERGE BRANCH staged INTO main;
        """);
    assertThatThrownBy(flyway()::migrate).hasMessageContaining("non-transactional");
    configure(url()).mixed(true).load().migrate();
    assertThat(rows("SELECT max(version) FROM flyway_schema_history")).containsExactly("3");
    assertThat(rows("SELECT count(*) FROM products")).containsExactly("3");
    assertThat(rows("SELECT count(*) FROM products AT TAG before-3")).containsExactly("2");
  }

  @Test
  void cleanEmptiesItsSchemasAndDropsThoseThatItMade() throws Exception {
    execute("CREATE SCHEMA other; CREATE TABLE other.kept (x INT)");
    execute("CREATE CHECK kept AS SELECT * FROM other.kept");
    write(
        "V2__across.sql",
        """
        CREATE TABLE public.notes (id INT PRIMARY KEY, product BIGINT REFERENCES products);
        ALTER TABLE products ADD COLUMN note INT REFERENCES public.notes;
        CREATE VIEW audit.everything AS SELECT * FROM sold, public.notes;
        CREATE CHECK named AS SELECT * FROM products WHERE name = '';
        CREATE TYPE public.mood AS ENUM ('ok');
        CREATE DOMAIN public.known_mood AS public.mood NOT NULL;
        COMMENT ON TABLE public.notes IS $x$It's; $$ here$x$;
        COMMENT ON COLUMN public.notes.id IS $$';$$;
        """);
    Flyway flyway =
        configure(url()).schemas("public", "Shop", "audit").defaultSchema("Shop").load();
    for (int round = 0; round < 2; round++) {
      assertThat(flyway.migrate().migrationsExecuted).isEqualTo(2);
      assertThat(objects())
          .contains("Shop.flyway_schema_history", "Shop.order_ids", "public.notes");
      assertThat(rows("SELECT min(id) FROM shop.orders")).containsExactly("100");

      assertThat(flyway.clean().schemasDropped).containsExactlyInAnyOrder("Shop", "audit");
      assertThat(objects()).containsExactly("other.kept");
      assertThat(rows("SHOW CHECKS")).singleElement().asString().startsWith("kept");
    }
  }

  @Test
  void aPoolOfOneGetsItsConnectionBackAsItWas() throws Exception {
    HikariConfig settings = new HikariConfig();
    settings.setJdbcUrl("jdbc:anabranch:mem:flyway?isolation=read_committed");
    settings.setMaximumPoolSize(1);
    try (HikariDataSource pool = new HikariDataSource(settings)) {
      Flyway flyway = configure(url()).dataSource(pool).schemas("shop").load();
      assertThat(flyway.migrate().migrationsExecuted).isEqualTo(1);
      try (Connection connection = pool.getConnection()) {
        assertThat(connection.getSchema()).isEqualTo("public");
      }
    }
  }

  @Test
  void aMigratedVersionThatCannotBeWrittenStillStarts() throws Exception {
    flyway().migrate();
    execute("CREATE TAG release");
    assertThat(configure(url("release")).load().migrate().migrationsExecuted).isZero();
    assertThat(configure(url() + "?read_only=true").load().migrate().migrationsExecuted).isZero();
  }

  @Test
  void aRehearsalMergesWhileMainIsWritten() throws Exception {
    flyway().migrate();
    execute("CREATE BRANCH rehearsal");
    write("V2__stock.sql", "ALTER TABLE products ADD COLUMN stock INT NOT NULL DEFAULT 5;");
    assertThat(configure(url("rehearsal")).load().migrate().migrationsExecuted).isEqualTo(1);

    execute("INSERT INTO products (name) VALUES ('cup')");
    assertThat(configure(url()).target("1").load().migrate().migrationsExecuted).isZero();
    assertThat(flyway().info().pending()).hasSize(1);

    execute("MERGE BRANCH rehearsal INTO main");
    flyway().validate();
    assertThat(flyway().migrate().migrationsExecuted).isZero();
    assertThat(rows("SELECT count(*), sum(stock) FROM products")).containsExactly("3, 15");
  }

  @Test
  void aMigrationThatRanOnBothSidesDoesNotMerge() throws Exception {
    flyway().migrate();
    execute("CREATE BRANCH rehearsal");
    write("V2__order.sql", "INSERT INTO orders (product) VALUES (1);");
    configure(url("rehearsal")).load().migrate();
    flyway().migrate();
    assertThatThrownBy(() -> execute("MERGE BRANCH rehearsal INTO main"))
        .hasMessageContaining("flyway_schema_history");
  }

  @Test
  void secretsInTheUrlAreNotPrinted() {
    String url = url() + "?s3.secret-access-key=hush&threads=none";
    assertThat(DatabaseTypeRegister.redactJdbcUrl(url)).doesNotContain("hush");
    assertThatThrownBy(() -> configure(url).load().migrate())
        .isInstanceOf(FlywayException.class)
        .hasMessageNotContaining("hush");
  }
}
