package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.commit.TableChange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * {@link TableOperations} that apply Iceberg's commits in memory only, and record what each did.
 * Nobody else sees them until the table is saved in a commit of the catalog.
 */
final class StagedOperations implements TableOperations {
  private final TableHome home;
  private final String tableId;
  private final List<TableChange> changes = new ArrayList<>();
  private volatile TableMetadata current;

  StagedOperations(TableHome home, String tableId, TableMetadata current) {
    this.home = home;
    this.tableId = tableId;
    this.current = current;
  }

  void note(TableChange change) {
    changes.add(change);
  }

  /** Amends the record of the latest Iceberg commit. */
  void amendLast(UnaryOperator<TableChange> amendment) {
    changes.add(amendment.apply(changes.remove(changes.size() - 1)));
  }

  /** What was done since the last call. */
  List<TableChange> takeChanges() {
    List<TableChange> taken = List.copyOf(changes);
    changes.clear();
    return taken;
  }

  void replace(TableMetadata metadata) {
    current = metadata;
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    if (base != current) {
      throw new org.apache.iceberg.exceptions.CommitFailedException("The table has changed");
    }
    if (next.currentSnapshot() != base.currentSnapshot()) {
      note(describe(base.currentSnapshot(), next.currentSnapshot()));
    }
    current = next;
  }

  private TableChange describe(@Nullable Snapshot before, @Nullable Snapshot after) {
    String operation = after == null ? DataOperations.DELETE : after.operation();
    if (before != null && after != null && DataOperations.REPLACE.equals(operation)) {
      return TableChange.between(
          tableId,
          TableChange.Kind.REWRITE,
          before.manifestListLocation(),
          after.manifestListLocation());
    }
    boolean append = DataOperations.APPEND.equals(operation);
    return TableChange.of(tableId, append ? TableChange.Kind.APPEND : TableChange.Kind.CHANGE);
  }

  @Override
  public FileIO io() {
    return home.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return home.newMetadataLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return home.dataLocations();
  }
}
