package dev.anabranch.migrations.support;

import static dev.anabranch.migrations.support.SqlRunner.quote;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Lists and drops what one schema holds on the connection's branch. */
public record SchemaContents(SqlRunner sql, String schema) {
  public boolean exists() throws SQLException {
    return !names("schema_name", "schemata", "schema_name", "TRUE").isEmpty();
  }

  public boolean isEmpty() throws SQLException {
    return tables().isEmpty() && views().isEmpty() && sequences().isEmpty() && types().isEmpty();
  }

  public List<String> tables() throws SQLException {
    return names("table_name", "tables", "table_schema", "table_type = 'BASE TABLE'");
  }

  /** Leaves the schema itself. The caller commits. */
  public void dropAll() throws SQLException {
    drop("VIEW", views());
    drop("TABLE", tables());
    drop("SEQUENCE", sequences());
    drop("TYPE", types());
    for (String check : brokenChecks()) {
      sql.execute("DROP CHECK " + quote(check));
    }
  }

  private List<String> views() throws SQLException {
    return names("table_name", "views", "table_schema", "TRUE");
  }

  private List<String> sequences() throws SQLException {
    return names("sequence_name", "sequences", "sequence_schema", "TRUE");
  }

  /** Domains first, since one may be of an enum. */
  private List<String> types() throws SQLException {
    return sql.column(
        "SELECT type_name FROM sys.types WHERE lower(type_schema) = lower(?) ORDER BY base_type NULLS LAST",
        schema);
  }

  private List<String> names(String name, String listing, String owner, String condition)
      throws SQLException {
    return sql.column(
        "SELECT %s FROM information_schema.%s WHERE lower(%s) = lower(?) AND %s"
            .formatted(name, listing, owner, condition),
        schema);
  }

  private void drop(String kind, List<String> names) throws SQLException {
    for (String name : names) {
      // An earlier CASCADE may have taken it.
      sql.execute("DROP %s IF EXISTS %s.%s CASCADE".formatted(kind, quote(schema), quote(name)));
    }
  }

  /** A check is in no schema, and outlives its tables, after which it fails every merge. */
  private List<String> brokenChecks() throws SQLException {
    List<String> broken = new ArrayList<>();
    try (Statement statement = sql.connection().createStatement();
        ResultSet checks = statement.executeQuery("RUN CHECKS")) {
      while (checks.next()) {
        if (!checks.getBoolean("ok") && checks.getLong("offendingRows") == 0) {
          broken.add(checks.getString("name"));
        }
      }
    }
    return broken;
  }
}
