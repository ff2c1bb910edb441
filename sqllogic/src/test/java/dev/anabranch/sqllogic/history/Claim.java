package dev.anabranch.sqllogic.history;

import java.util.function.Predicate;

/** What a commit meant by its writes to one table, beyond the rows that came and went. */
sealed interface Claim {
  int table();

  /** The rows of a range were replaced. {@code column} is the one that the range reads. */
  record Overwrite(int table, int column, Predicate<Row> range) implements Claim {
    static Overwrite ofAll(int table) {
      return new Overwrite(table, Table.ID, row -> true);
    }
  }

  /** A {@code MERGE INTO} wrote the rows with this value in the column {@code id}. */
  record Upsert(int table, int id) implements Claim {}
}
