package dev.anabranch.database.history;

import dev.anabranch.database.history.trail.Authorship;
import dev.anabranch.database.history.trail.Fork;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two versions whose difference is one commit's work, or that of a stretch of vacuumed commits. One
 * is null where the table is missing.
 *
 * @param fork present if the commit is a merge to look through
 * @param swappedFrom present if it renamed a table into this one's place: that table's earlier key
 */
record HistoryStep(
    Authorship by,
    @Nullable RowsVersion before,
    @Nullable RowsVersion after,
    @Nullable Fork fork,
    @Nullable String swappedFrom) {

  HistoryStep vacuumed() {
    return new HistoryStep(by.vacuumed(), before, after, null, null);
  }

  /** Whether it may have brought rows that other commits wrote. */
  boolean bringsRows() {
    return fork != null || swappedFrom != null;
  }

  Stream<VersionColumns> columns() {
    return Stream.of(before, after).filter(Objects::nonNull).map(RowsVersion::columns);
  }
}
