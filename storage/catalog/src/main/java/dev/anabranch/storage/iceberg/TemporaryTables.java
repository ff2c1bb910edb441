package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.ids.MemoryCounters;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.tail.TailStore;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Opens and creates one connection's temporary tables. Their files are in a scratch folder, and
 * their tails stay in memory, so nothing of them reaches the warehouse or its log.
 */
public final class TemporaryTables {
  private final TableWorkspace scratch;
  private final Counters counters = new MemoryCounters();

  public TemporaryTables(Tables tables, Settings settings) {
    this.scratch = tables.newScratchWorkspace(settings);
  }

  public VersionedTable load(TableEntry entry) {
    TableHome home = new Home(scratch.homeOf(entry), counters);
    return new VersionedTable(entry, home.metadataOf(entry), home);
  }

  /** A temporary table that is like the draft. */
  public VersionedTable create(VersionedTable draft) {
    TableEntry entry = draft.entry().defined(draft.definition());
    return new VersionedTable(
        entry, draft.operations().current(), new Home(scratch.homeOf(entry), counters));
  }

  public TableWorkspace files() {
    return scratch;
  }

  /** No other branch has the table, so its ids simply count up. */
  private record Home(TableHome scratch, @Override Counters counters) implements TableHome {
    @Override
    public boolean isVersioned() {
      return false;
    }

    @Override
    public boolean keepsTails() {
      return true;
    }

    @Override
    public TailStore tails() {
      return scratch.tails();
    }

    @Override
    public FileIO io() {
      return scratch.io();
    }

    @Override
    public LocationProvider dataLocations() {
      return scratch.dataLocations();
    }

    @Override
    public String newMetadataLocation(String name) {
      return scratch.newMetadataLocation(name);
    }

    @Override
    public void noteWritten(String location) {
      scratch.noteWritten(location);
    }

    @Override
    public long began() {
      return Long.MAX_VALUE;
    }

    @Override
    public int fieldIds(String request, int count, int lowest, IntPredicate had) {
      return lowest;
    }

    @Override
    public int partitionFieldId(int sourceId, String transform, int lowest) {
      return lowest;
    }

    @Override
    public Map<String, Load> read(Loads loads) {
      return scratch.read(loads);
    }

    @Override
    public TableMetadata metadataOf(TableEntry entry) {
      return scratch.metadataOf(entry);
    }

    @Override
    public TableEntry save(TableEntry entry, TableMetadata metadata) {
      return scratch.save(entry, metadata);
    }
  }
}
