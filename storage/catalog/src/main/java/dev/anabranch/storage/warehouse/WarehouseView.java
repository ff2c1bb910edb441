package dev.anabranch.storage.warehouse;

import dev.anabranch.storage.access.CatalogView;
import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.access.Version;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.BranchUpdate;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The warehouse at one ref or commit. */
public final class WarehouseView implements CatalogView {
  private final VersionStore versions;
  private final Tables tables;
  private final Version version;
  private final CatalogState state;

  /** Whether the commit has expired, so that its rows cannot be read. A ref's head never does. */
  private final boolean vacuumed;

  public WarehouseView(VersionStore versions, Tables tables, Version version) {
    this.versions = versions;
    this.tables = tables;
    this.version = version;
    this.state = versions.stateOf(version.commit());
    this.vacuumed =
        version.kind() == Version.Kind.COMMIT && !versions.horizon().retains(version.commit());
  }

  @Override
  public CatalogState state() {
    if (vacuumed) {
      throw Horizon.vacuumed(version.commit());
    }
    return state;
  }

  @Override
  public Optional<Version> version() {
    return Optional.of(version);
  }

  @Override
  public String name() {
    return version.name();
  }

  /** The log number at which it was taken. */
  public long began() {
    return state.began();
  }

  /** Whether a vacuum has moved its horizon past this view since it was taken. */
  public boolean isOvertakenBy(Horizon horizon) {
    return !vacuumed && !(horizon.covers(state.began()) && horizon.retains(version.commit()));
  }

  @Override
  public VersionedTable load(TableEntry entry) {
    return tables.load(entry);
  }

  @Override
  public TableDefinition definition(TableEntry entry) {
    return tables.reconciled(entry).definition();
  }

  @Override
  public TableHistory history(TableEntry entry, List<TableChange> uncommitted) {
    return new VersionedHistory(versions, tables, this, version.commit(), entry, uncommitted);
  }

  @Override
  public void requireWritable() {
    version.requireBranch();
  }

  @Override
  public void requireLocations() {
    throw SqlState.NOT_SUPPORTED.error(
        "LOCATION is not supported: a versioned table lives inside its warehouse. Leave it out.");
  }

  @Override
  public VersionedTable create(VersionedTable draft, @Nullable String location) {
    return draft;
  }

  /** One commit can hold any change. */
  @Override
  public void stage(CatalogState edited) {}

  @Override
  public Optional<Commit> commit(
      CatalogState edited, BranchUpdate ontoHead, Cancellation cancellation) {
    return versions.commit(version.name(), cancellation, ontoHead);
  }

  @Override
  public String toString() {
    return version.toString();
  }
}
