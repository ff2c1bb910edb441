package dev.anabranch.storage.iceberg;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

/** The partition specs of a table, past and present. */
record PartitionSpecs(Table table, StagedOperations operations) {
  /** Iceberg cannot read a manifest whose partition values come from a column that is gone. */
  void checkDroppable(NestedField column, TableShape shape) {
    Predicate<List<TableShape.Partition>> usesColumn =
        fields -> fields.stream().anyMatch(field -> field.sourceId() == column.fieldId());
    if (usesColumn.test(shape.partitioning())) {
      throw inUse(column, "the table is partitioned by it. Drop the partition field first");
    }
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot != null
        && snapshot.allManifests(table.io()).stream()
            .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
            .map(manifest -> requireNonNull(table.specs().get(manifest.partitionSpecId())))
            .map(TableShape::partitioningOf)
            .anyMatch(usesColumn)) {
      throw inUse(column, "older files are still partitioned by it. Run OPTIMIZE TABLE first");
    }
  }

  private AnabranchException inUse(NestedField column, String reason) {
    return SqlState.DEPENDENT_OBJECTS.error(
        "The column '%s' of %s cannot be dropped: %s.", column.name(), table.name(), reason);
  }

  /** See {@link VersionedTable#adopt}. */
  Optional<PartitionSpec> adopt(PartitionSpec foreign) {
    // In a table that began in format 1, a dropped field keeps its id and becomes void.
    Function<PartitionSpec, List<String>> ids =
        spec ->
            spec.fields().stream()
                .map(f -> f.fieldId() + " " + f.transform() + f.sourceId())
                .toList();
    Supplier<Optional<PartitionSpec>> known =
        () ->
            table.specs().values().stream()
                .filter(s -> ids.apply(s).equals(ids.apply(foreign)))
                .findAny();
    if (foreign.fields().stream()
        .anyMatch(field -> table.schema().findField(field.sourceId()) == null)) {
      return Optional.empty();
    }
    if (known.get().isEmpty()) {
      try {
        PartitionSpec spec = TableShape.specOf(TableShape.partitioningOf(foreign), table.schema());
        operations.replace(
            TableMetadata.buildFrom(operations.current()).addPartitionSpec(spec).build());
      } catch (IllegalArgumentException e) {
        return Optional.empty();
      }
    }
    return known.get();
  }
}
