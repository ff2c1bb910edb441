package dev.anabranch.database.lock;

import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.tail.RunIndex;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table on a branch, or one value of one of its keys. Values go by a hash: two that collide only
 * wait for each other.
 *
 * @param table its id
 * @param row 0 for the whole table
 */
public record Lockable(String branch, String table, long row, String name)
    implements Comparable<Lockable> {
  public static Lockable of(String branch, TableEntry table) {
    return new Lockable(branch, table.id(), 0, table.displayName());
  }

  public Lockable withRow(long hash) {
    return new Lockable(branch, table, hash, name);
  }

  /**
   * Hashes some flat columns of a row, in whatever order they come. It is never 0.
   *
   * @param fieldIds what each column is in the table whose row is meant
   */
  public static long hash(Vector[] columns, List<Integer> fieldIds, int row) {
    long hash = 0;
    for (int i = 0; i < columns.length; i++) {
      hash +=
          RunIndex.extend(
              RunIndex.extend((long) fieldIds.get(i) << 48, columns[i], row), columns[i], row);
    }
    return hash | 1;
  }

  /** Tables come before their rows. */
  @Override
  public int compareTo(Lockable other) {
    int order = table.compareTo(other.table);
    return order != 0 ? order : Long.compareUnsigned(row, other.row);
  }

  /** A rename changes no lock. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Lockable that
        && row == that.row
        && table.equals(that.table)
        && branch.equals(that.branch);
  }

  @Override
  public int hashCode() {
    return 31 * table.hashCode() + Long.hashCode(row);
  }

  @Override
  public String toString() {
    return (row == 0 ? "the table " : "a row of ") + name;
  }
}
