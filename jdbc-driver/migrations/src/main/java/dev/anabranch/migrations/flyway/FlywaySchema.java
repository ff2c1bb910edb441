package dev.anabranch.migrations.flyway;

import dev.anabranch.migrations.support.SchemaContents;
import dev.anabranch.migrations.support.SqlRunner;
import java.sql.SQLException;
import org.flywaydb.core.internal.database.base.Schema;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;

/** A schema, as Flyway creates, inspects and cleans it. */
final class FlywaySchema extends Schema<FlywayDatabase, FlywayTable> {
  private final SchemaContents contents;

  FlywaySchema(JdbcTemplate template, FlywayDatabase database, String name) {
    super(template, database, name);
    contents = new SchemaContents(new SqlRunner(template.getConnection()), name);
  }

  @Override
  protected boolean doExists() throws SQLException {
    return contents.exists();
  }

  @Override
  protected boolean doEmpty() throws SQLException {
    return contents.isEmpty();
  }

  @Override
  protected void doCreate() throws SQLException {
    jdbcTemplate.execute("CREATE SCHEMA " + this);
  }

  @Override
  protected void doDrop() throws SQLException {
    jdbcTemplate.execute("DROP SCHEMA " + this + " CASCADE");
  }

  @Override
  protected void doClean() throws SQLException {
    contents.dropAll();
  }

  @Override
  protected FlywayTable[] doAllTables() throws SQLException {
    return contents.tables().stream().map(this::getTable).toArray(FlywayTable[]::new);
  }

  @Override
  public FlywayTable getTable(String table) {
    return new FlywayTable(jdbcTemplate, database, this, table);
  }
}
