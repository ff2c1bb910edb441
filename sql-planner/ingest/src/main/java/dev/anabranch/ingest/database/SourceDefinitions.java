package dev.anabranch.ingest.database;

import dev.anabranch.storage.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a source's schema defines beside its columns, in our SQL. Names in it have no schema. */
public interface SourceDefinitions {
  /**
   * A column.
   *
   * @param type null where the type that {@code SYNC} picks anyway says as much
   * @param value its {@code DEFAULT} or {@code GENERATED} clause
   */
  record Column(String name, @Nullable String type, boolean notNull, @Nullable String value) {}

  /** In the order in which they can be made. */
  enum Kind {
    TYPE,
    SEQUENCE,
    CONSTRAINT,
    INDEX,
    FOREIGN_KEY
  }

  record Definition(Kind kind, String name, String sql) {}

  /** The next value of a column's identity or, with no table, of a sequence. */
  record Counter(@Nullable String table, String name, long next) {}

  /** The types and sequences, which tables may use. */
  List<Definition> shared();

  List<Column> columnsOf(SourceTable table);

  /** Its constraints and indexes, but for its primary key. */
  List<Definition> rulesOf(SourceTable table);

  List<Counter> counters(List<SourceTable> tables);

  static SourceDefinitions of(SourceConnection connection, String schema) {
    if (connection.dialect() instanceof PostgresDialect) {
      return new PostgresDefinitions(connection, schema);
    } else if (connection.dialect() instanceof MysqlDialect) {
      return new MysqlDefinitions(connection, schema);
    }
    throw SqlState.NOT_SUPPORTED.error(
        "WITH DEFINITIONS is supported for PostgreSQL and MySQL, and the source '%s' is neither.",
        connection.source());
  }
}
