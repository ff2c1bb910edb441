package dev.anabranch.migrations.liquibase;

import liquibase.database.Database;
import liquibase.datatype.DataTypeInfo;
import liquibase.datatype.DatabaseDataType;
import liquibase.datatype.LiquibaseDataType;
import liquibase.datatype.core.BlobType;
import liquibase.datatype.core.TimestampType;
import liquibase.datatype.core.UUIDType;

/** Those of Liquibase's types that it would otherwise get wrong, in SQL or in a diff. */
public final class PortableTypes {
  private PortableTypes() {}

  /** For PostgreSQL, Liquibase makes it the id of a large object. */
  @DataTypeInfo(
      name = "blob",
      aliases = {"longblob", "java.sql.Types.BLOB"},
      minParameters = 0,
      maxParameters = 1,
      priority = LiquibaseDataType.PRIORITY_DATABASE)
  public static final class InlineBlob extends BlobType {
    @Override
    public boolean supports(Database database) {
      return isOurs(database);
    }

    @Override
    public DatabaseDataType toDatabaseDataType(Database database) {
      return isOurs(database) ? new DatabaseDataType("BYTEA") : super.toDatabaseDataType(database);
    }
  }

  /** A diff would make it text. */
  @DataTypeInfo(
      name = "uuid",
      minParameters = 0,
      maxParameters = 0,
      priority = LiquibaseDataType.PRIORITY_DATABASE)
  public static final class NativeUuid extends UUIDType {
    @Override
    public boolean supports(Database database) {
      return database instanceof LiquibaseDatabase;
    }

    @Override
    public DatabaseDataType toDatabaseDataType(Database database) {
      return super.toDatabaseDataType(asPostgres(database));
    }
  }

  /** A diff would drop its {@code WITH TIME ZONE}. */
  @DataTypeInfo(
      name = "timestamp",
      minParameters = 0,
      maxParameters = 1,
      priority = LiquibaseDataType.PRIORITY_DATABASE)
  public static final class ZonedTimestamp extends TimestampType {
    @Override
    public boolean supports(Database database) {
      return database instanceof LiquibaseDatabase;
    }

    @Override
    public DatabaseDataType toDatabaseDataType(Database database) {
      return super.toDatabaseDataType(asPostgres(database));
    }
  }

  private static boolean isOurs(Database database) {
    return database instanceof LiquibaseDatabase || database instanceof PostgresTwin;
  }

  /** A diff may write a type of ours for another kind of database. */
  private static Database asPostgres(Database database) {
    return database instanceof LiquibaseDatabase ? new PostgresTwin(database) : database;
  }
}
