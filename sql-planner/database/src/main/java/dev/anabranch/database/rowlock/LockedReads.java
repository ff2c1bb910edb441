package dev.anabranch.database.rowlock;

import dev.anabranch.database.lock.LockedRead;
import dev.anabranch.database.merge.table.WrittenRows;
import dev.anabranch.database.reference.StateChange;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.ValueText;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Checks what a transaction has locked against the commits of those who knew nothing of its locks.
 */
public final class LockedReads {
  private LockedReads() {}

  /** Whether the commits left the tables alone. It reads no row. */
  public static boolean surelyHold(List<LockedRead> reads, CatalogState base, CatalogState head) {
    return reads.stream()
        .allMatch(read -> base.sameTable(read.table()).equals(head.sameTable(read.table())));
  }

  /** Fails with {@code 40001} if the commits changed any of it. */
  public static void require(List<LockedRead> reads, StateChange commits) {
    for (LockedRead read : reads) {
      if (!surelyHold(List.of(read), commits.before(), commits.after()) && !holds(read, commits)) {
        throw SqlState.LOST_RACE.error(
            "Another transaction changed %s %s, which this one had locked. Nothing was committed. Run it again.",
            read.rows() == null ? "the table" : "a row of", read.table().displayName());
      }
    }
  }

  private static boolean holds(LockedRead read, StateChange commits) {
    Set<Long> locked = read.rows();
    VersionedTable table = commits.after().sameTable(read.table()).map(commits::load).orElse(null);
    WrittenRows rows =
        table == null || locked == null ? null : commits.writtenIn(table).orElse(null);
    if (table == null
        || locked == null
        || rows == null
        || !table.definition().equals(read.table().definition())) {
      return false;
    }
    RowIdentity identity = RowIdentity.of(table);
    List<Integer> all = rows.columns().stream().map(NestedField::fieldId).toList();
    // A row that only moved is both removed and added.
    Map<Object, Integer> counts = new HashMap<>();
    rows.forEach(
        rows.positions(all),
        commits.resources().memory(),
        (batch, sign) -> {
          for (int row = 0; row < batch.size(); row++) {
            long key = identity.hash(batch, row);
            if (locked.contains(key)) {
              counts.merge(read.keyOnly() ? key : textOf(batch, row), sign, Integer::sum);
            }
          }
        });
    return counts.values().stream().allMatch(count -> count >= 0);
  }

  private static List<String> textOf(Batch batch, int row) {
    return Stream.of(batch.columns())
        .map(column -> column.isNull(row) ? "" : "=" + ValueText.of(column, row, ZoneOffset.UTC))
        .toList();
  }
}
