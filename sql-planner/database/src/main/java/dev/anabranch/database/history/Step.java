package dev.anabranch.database.history;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two versions whose difference is one commit's work, or that of a stretch of vacuumed commits. One
 * is null where the table is missing.
 *
 * @param fork present if the commit is a merge to look through
 */
record Step(
    Authorship by, @Nullable RowsVersion before, @Nullable RowsVersion after, @Nullable Fork fork) {

  Step vacuumed() {
    return new Step(by.vacuumed(), before, after, null);
  }

  Stream<VersionColumns> columns() {
    return Stream.of(before, after).filter(Objects::nonNull).map(RowsVersion::columns);
  }
}
