package dev.anabranch.storage.feed;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The plug-in that reads changes from MySQL's binary log. */
public interface BinlogReader {
  /**
   * A stretch of the log. Both ends lie between transactions.
   *
   * @param definitions for each table to follow, its {@code CREATE TABLE} as of {@code from}
   */
  record Range(
      String database, Map<String, String> definitions, BinlogPosition from, BinlogPosition to) {}

  /** What happened to a row. A changed key is a delete and an insert. */
  enum Operation {
    INSERT,
    UPDATE,
    DELETE
  }

  /**
   * One row's change.
   *
   * @param row the values after it, or before a delete, by column name. They are what the JDBC
   *     driver gives for a query, with a {@code TIME} as text and a zero date as null.
   */
  record Change(
      String table,
      Operation operation,
      BinlogPosition position,
      Function<String, @Nullable Object> row) {
    public Change at(BinlogPosition other) {
      return new Change(table, operation, other, row);
    }
  }

  /**
   * Hands over each logged change in order, on this thread, whether or not its transaction commits.
   * DDL that it cannot follow, and a row that lacks columns, are errors.
   */
  void read(
      SourceSettings source, Range range, Cancellation cancellation, Consumer<Change> changes);

  static BinlogReader find() {
    return ServiceLoader.load(BinlogReader.class, BinlogReader.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.NOT_SUPPORTED.error(
                    "CDC needs anabranch-all.jar, or anabranch-storage-cdc on the class path."));
  }
}
