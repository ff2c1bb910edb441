package dev.anabranch.storage.catalog;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.fileio.SameThreadExecutor;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.Names;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Infers the range of another engine's {@code INSERT OVERWRITE}, as SQL. Without it, if two
 * branches each loaded the same new day, their merge would hold that day twice.
 *
 * <p>A snapshot does not record the overwrite's filter, so the partitions that it wrote are used
 * instead. A partition field that SQL cannot express is left out, which only widens the range.
 */
final class OverwrittenRange {
  private static final int MAX_PARTITIONS = 200;
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "year",
          ChronoUnit.YEARS,
          "month",
          ChronoUnit.MONTHS,
          "day",
          ChronoUnit.DAYS,
          "hour",
          ChronoUnit.HOURS);

  private OverwrittenRange() {}

  /** Iceberg also labels an UPDATE "overwrite", but that removes a file or adds delete files. */
  static boolean isOverwrite(Snapshot snapshot) {
    Map<String, String> summary = snapshot.summary();
    return DataOperations.OVERWRITE.equals(snapshot.operation())
        && summary.containsKey(SnapshotSummary.ADDED_FILES_PROP)
        && (summary.containsKey(SnapshotSummary.REPLACE_PARTITIONS_PROP)
            || !(summary.containsKey(SnapshotSummary.DELETED_FILES_PROP)
                || summary.containsKey(SnapshotSummary.ADDED_DELETE_FILES_PROP)));
  }

  static TableChange of(VersionedTable table, Snapshot snapshot) {
    Map<String, Integer> named = new HashMap<>();
    Set<String> partitions = new TreeSet<>();
    SnapshotChanges changes =
        SnapshotChanges.builderFor(table)
            .snapshot(snapshot)
            .executeWith(SameThreadExecutor.INSTANCE)
            .build();
    for (DataFile file : changes.addedDataFiles()) {
      List<PartitionField> fields = requireNonNull(table.specs().get(file.specId())).fields();
      List<String> conditions = new ArrayList<>();
      for (int i = 0; i < fields.size(); i++) {
        NestedField column = table.schema().asStruct().field(fields.get(i).sourceId());
        if (column != null) {
          String transform = fields.get(i).transform().toString();
          condition(column, transform, file.partition().get(i, Object.class))
              .ifPresent(conditions::add);
          named.put(column.name(), column.fieldId());
        }
      }
      partitions.add(String.join(" AND ", conditions));
      if (conditions.isEmpty() || partitions.size() > MAX_PARTITIONS) {
        return TableChange.overwriteOfAll(table.entry().id());
      }
    }
    return partitions.isEmpty()
        ? TableChange.overwriteOfAll(table.entry().id())
        : TableChange.overwrite(table.entry().id(), String.join(" OR ", partitions), named, null);
  }

  private static Optional<String> condition(
      NestedField column, String transform, @Nullable Object value) {
    String name = Names.quote(column.name());
    ChronoUnit unit = UNITS.get(transform);
    if (unit == null && !transform.equals("identity")) {
      return Optional.empty();
    }
    if (value == null) {
      return Optional.of(name + " IS NULL");
    }
    if (unit != null) {
      LocalDateTime start = EPOCH.plus((Integer) value, unit);
      return Optional.of(
          "%1$s >= %2$s AND %1$s < %3$s"
              .formatted(
                  name, time(start, column.type()), time(start.plus(1, unit), column.type())));
    }
    return switch (column.type().typeId()) {
      case BOOLEAN, INTEGER, LONG -> Optional.of(name + " = " + value);
      case STRING -> Optional.of(name + " = '" + value.toString().replace("'", "''") + "'");
      case DATE -> Optional.of(name + " = " + time(EPOCH.plusDays((Integer) value), column.type()));
      default -> Optional.empty();
    };
  }

  private static String time(LocalDateTime time, Type type) {
    if (type.equals(Types.DateType.get())) {
      return "DATE '" + time.toLocalDate() + "'";
    }
    String text = time.toLocalDate() + " " + time.toLocalTime() + ":00";
    return type.equals(Types.TimestampType.withZone())
        ? "CAST('" + text + "+00' AS TIMESTAMP WITH TIME ZONE)"
        : "TIMESTAMP '" + text + "'";
  }
}
