package dev.anabranch.migrations.liquibase;

import static dev.anabranch.migrations.support.SqlRunner.literal;
import static dev.anabranch.migrations.support.SqlRunner.quote;
import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.stream.Stream;
import liquibase.datatype.DataTypeFactory;
import liquibase.sql.Sql;
import liquibase.sql.UnparsedSql;
import liquibase.sqlgenerator.SqlGeneratorFactory;
import liquibase.statement.SqlStatement;
import liquibase.statement.core.AddAutoIncrementStatement;
import liquibase.statement.core.CreateDatabaseChangeLogTableStatement;
import liquibase.statement.core.DropPrimaryKeyStatement;
import liquibase.statement.core.ModifyDataTypeStatement;
import liquibase.statement.core.RenameViewStatement;
import liquibase.statement.core.SetColumnRemarksStatement;
import liquibase.statement.core.SetTableRemarksStatement;
import org.jspecify.annotations.Nullable;

/** The statements whose SQL differs from what Liquibase writes for PostgreSQL. */
record OwnSyntax(PostgresTwin twin) {
  Optional<Sql[]> write(SqlStatement statement) {
    if (statement instanceof CreateDatabaseChangeLogTableStatement) {
      return Optional.of(keyedHistory(statement));
    }
    return Optional.ofNullable(alteration(statement)).map(sql -> new Sql[] {sql});
  }

  /** With a key, a change set that ran on both sides of a merge is a conflict, not two rows. */
  private Sql[] keyedHistory(SqlStatement create) {
    Sql key =
        alter(
            twin.getLiquibaseSchemaName(),
            twin.getDatabaseChangeLogTableName(),
            "ADD PRIMARY KEY (id, author, filename)");
    return Stream.concat(
            Stream.of(SqlGeneratorFactory.getInstance().generateSql(create, twin)), Stream.of(key))
        .toArray(Sql[]::new);
  }

  private @Nullable Sql alteration(SqlStatement statement) {
    if (statement instanceof RenameViewStatement rename) {
      String view = twin.escapeViewName(null, rename.getSchemaName(), rename.getOldViewName());
      return new UnparsedSql("ALTER VIEW " + view + " RENAME TO " + quote(rename.getNewViewName()));
    }
    if (statement instanceof DropPrimaryKeyStatement drop) {
      return alter(drop.getSchemaName(), drop.getTableName(), "DROP PRIMARY KEY");
    }
    if (statement instanceof ModifyDataTypeStatement modify) {
      return alter(
          modify.getSchemaName(),
          modify.getTableName(),
          column(modify.getColumnName(), "TYPE " + type(modify.getNewDataType())));
    }
    if (statement instanceof AddAutoIncrementStatement add) {
      String identity =
          twin.getAutoIncrementClause(
              add.getStartWith(), add.getIncrementBy(), add.getGenerationType(), null);
      return alter(
          add.getSchemaName(),
          add.getTableName(),
          column(add.getColumnName(), "SET NOT NULL, ")
              + column(add.getColumnName(), "ADD " + identity));
    }
    if (statement instanceof SetColumnRemarksStatement remarks) {
      return alter(
          remarks.getSchemaName(),
          remarks.getTableName(),
          column(remarks.getColumnName(), "COMMENT " + text(remarks.getRemarks())));
    }
    if (statement instanceof SetTableRemarksStatement remarks) {
      return alter(
          remarks.getSchemaName(),
          remarks.getTableName(),
          "SET TBLPROPERTIES ('comment' = " + text(remarks.getRemarks()) + ")");
    }
    return null;
  }

  private Sql alter(@Nullable String schema, String table, String change) {
    return new UnparsedSql(
        "ALTER TABLE " + twin.escapeTableName(null, schema, table) + " " + change);
  }

  private String type(String portable) {
    return DataTypeFactory.getInstance()
        .fromDescription(portable, twin)
        .toDatabaseDataType(twin)
        .toSql();
  }

  private static String column(String name, String change) {
    return "ALTER COLUMN " + quote(name) + " " + change;
  }

  private static String text(@Nullable String remarks) {
    return literal(requireNonNullElse(remarks, ""));
  }
}
