package dev.anabranch.migrations.flyway;

import java.sql.SQLException;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;

/** A table, which for Flyway is mostly its own history. */
final class FlywayTable extends Table<FlywayDatabase, FlywaySchema> {
  FlywayTable(JdbcTemplate template, FlywayDatabase database, FlywaySchema schema, String name) {
    super(template, database, schema, name);
  }

  @Override
  protected boolean doExists() throws SQLException {
    return jdbcTemplate.queryForBoolean(
        """
        SELECT count(*) > 0 FROM information_schema.tables
        WHERE lower(table_schema) = lower(?) AND lower(table_name) = lower(?)""",
        schema.getName(),
        name);
  }

  @Override
  protected void doLock() throws SQLException {
    database.historyLock().hold(jdbcTemplate.getConnection(), this);
  }

  @Override
  protected void doDrop() throws SQLException {
    jdbcTemplate.execute("DROP TABLE " + this + " CASCADE");
  }
}
