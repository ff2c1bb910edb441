package dev.anabranch.database.erase;

import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.maintenance.TablePurge;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The answer of {@code ERASE}: what it changed, and what it could not. It quotes no value. */
public final class ErasureReport {
  public static final List<Field> FIELDS =
      List.of(
          new Field("status", DataType.VARCHAR),
          new Field("place", DataType.VARCHAR),
          new Field("count", DataType.BIGINT),
          new Field("detail", DataType.VARCHAR));

  private record Line(String status, String place, @Nullable Long count, String detail) {}

  private final boolean dryRun;
  private final Set<Line> changed = new LinkedHashSet<>();
  private final Set<Line> left = new LinkedHashSet<>();

  ErasureReport(boolean dryRun) {
    this.dryRun = dryRun;
  }

  void addVersions(RetainedVersions versions) {
    for (Commit commit : versions.commits()) {
      for (String place : versions.placesOf(commit)) {
        versions.in(commit).forEach((entry, version) -> add(place, entry.displayName(), version));
        versions
            .namesakesIn(commit)
            .forEach(
                other ->
                    left(
                        place,
                        null,
                        "%s has or had that name, but is another table. Erase from it too, if it has such rows"
                            .formatted(other.displayName())));
      }
    }
  }

  private void add(String place, String table, StoredVersion version) {
    long count = version.erasedCount();
    long byKey = count - version.matchedCount();
    if (count > 0 && !TablePurge.canWrite(version.table())) {
      left(
          place,
          count,
          "Rows of %s, which has a format of Iceberg that the driver does not write"
              .formatted(table));
    } else if (count > 0) {
      changed(
          place,
          count,
          "Rows of "
              + table
              + (byKey == 0
                  ? ""
                  : ", %d of them for having the primary key of a matching row".formatted(byKey)));
    }
    SqlState failure = version.failure();
    if (failure != null) {
      left(
          place,
          null,
          "The condition cannot be evaluated on %s here (%s). Run ERASE with AT, and a condition on its columns"
              .formatted(table, failure.code()));
    }
    if (version.keptWithErasedKey() > 0) {
      left(
          place,
          version.keptWithErasedKey(),
          "Rows of %s that have the key of an erased row, but are not known to be versions of it"
              .formatted(table));
    }
  }

  void changed(String place, long count, String detail) {
    changed.add(new Line(dryRun ? "would erase" : "erased", place, count, detail));
  }

  void left(String place, @Nullable Long count, String detail) {
    left.add(new Line("not erased", place, count, detail));
  }

  Result toResult(long count) {
    List<Line> lines = new ArrayList<>(changed);
    lines.sort(Comparator.comparing(Line::place));
    lines.add(
        new Line(
            dryRun ? "would expire" : "expired",
            "history",
            null,
            "Every commit but the heads of branches and tags, and their merge bases, for all tables"));
    left.stream().sorted(Comparator.comparing(Line::place)).forEach(lines::add);
    return Result.command(
        ResultStream.of(
            FIELDS,
            lines.stream()
                .map(
                    line ->
                        Arrays.<@Nullable Object>asList(
                            line.status(), line.place(), line.count(), line.detail()))
                .toList()),
        dryRun ? 0 : count);
  }
}
