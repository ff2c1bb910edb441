package dev.anabranch.sqllogic.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.sql.Connection;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import schemacrawler.inclusionrule.RegularExpressionInclusionRule;
import schemacrawler.schema.Catalog;
import schemacrawler.schema.Column;
import schemacrawler.schema.Table;
import schemacrawler.schemacrawler.LimitOptionsBuilder;
import schemacrawler.schemacrawler.LoadOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaInfoLevelBuilder;
import schemacrawler.tools.executable.SchemaCrawlerExecutable;
import schemacrawler.tools.options.OutputOptionsBuilder;
import us.fatehi.utility.datasource.DatabaseConnectionSources;

class SchemaCrawlerIT extends Shop {
  /** Held here because the JDK forgets the level of a logger that nobody holds. */
  private static final List<Logger> LOGGERS =
      List.of(Logger.getLogger("schemacrawler"), Logger.getLogger("us.fatehi"));

  @BeforeAll
  static void quieten() {
    LOGGERS.forEach(logger -> logger.setLevel(Level.WARNING));
  }

  @Test
  void itReportsABranchInFullDetail(Connection connection) throws Exception {
    connection
        .createStatement()
        .execute("ALTER TABLE products AT BRANCH sale ADD COLUMN ends DATE");
    connection.setCatalog("lake@sale");
    StringWriter report = new StringWriter();
    SchemaCrawlerExecutable crawler = new SchemaCrawlerExecutable("details");
    crawler.setSchemaCrawlerOptions(
        SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
            .withLimitOptions(
                LimitOptionsBuilder.builder()
                    .includeSchemas(new RegularExpressionInclusionRule(".*@sale.*public.?"))
                    .includeAllRoutines()
                    .toOptions())
            .withLoadOptions(
                LoadOptionsBuilder.builder()
                    .withSchemaInfoLevel(SchemaInfoLevelBuilder.maximum())
                    .toOptions()));
    crawler.setOutputOptions(OutputOptionsBuilder.builder().withOutputWriter(report).toOptions());
    crawler.setDataSource(DatabaseConnectionSources.fromConnection(connection));
    crawler.execute();
    Catalog catalog = crawler.getCatalog();
    assertThat(catalog.getTables())
        .extracting(Table::getName)
        .containsExactlyInAnyOrder("products", "orders", "cheap");
    Table products =
        catalog.lookupTable(catalog.getSchemas().iterator().next(), "products").orElseThrow();
    assertThat(products.getColumns())
        .extracting(Column::getName)
        .containsExactly("id", "name", "price", "ends");
    assertThat(products.getColumns())
        .filteredOn(column -> column.isPartOfPrimaryKey() && column.isAutoIncremented())
        .hasSize(1);
    assertThat(products.getExportedForeignKeys())
        .extracting(key -> key.getForeignKeyTable().getName())
        .containsExactly("orders");
    assertThat(report.toString())
        .contains("as on the label", "DECIMAL(8, 2)", "VARCHAR(40) NOT NULL", "[unique index]");
  }
}
