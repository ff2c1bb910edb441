package dev.anabranch.storage.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.flush.TailFlush;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.stream.MetadataJson;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * When a ref got each snapshot of a table, which is what an engine's {@code TIMESTAMP AS OF} goes
 * by. The log in a metadata file says when the snapshots were written: maybe on another branch,
 * long before their transaction committed, or by a flush after it. So this one is made from the
 * ref's commits.
 *
 * <p>It begins after the last state that is in no listed snapshot, such as an unflushed write. An
 * engine that asks for an earlier time fails, where it would have got other rows than the ref had.
 */
final class SnapshotLog {
  /** How many commits it reads, as every load of the table pays for them. */
  private static final int MOST_COMMITS = 1024;

  private static final int MOST_REMOTE_COMMITS = 32;
  private static final long NONE = -1;
  private static final String TIME = "timestamp-ms";

  /** The keys of metadata files are unique among all warehouses. */
  private static final HeapCache<String, Long> CURRENT_IDS = new HeapCache<>("snapshot ids");

  private record Entry(long snapshotId, long millis) {}

  record Current(@JsonProperty("current-snapshot-id") @Nullable Long id) {}

  private final VersionStore versions;
  private final Tables tables;
  private int commitsLeft;

  /** Newest first. */
  private final List<Entry> entries = new ArrayList<>();

  private SnapshotLog(Warehouse warehouse) {
    this.versions = warehouse.versions();
    this.tables = warehouse.tables();
    this.commitsLeft = warehouse.isRemote() ? MOST_REMOTE_COMMITS : MOST_COMMITS;
  }

  /** Replaces the log in the JSON of the table's metadata, and dates its snapshots to match. */
  static void putIn(ObjectNode json, TableMetadata metadata, RefView ref, RefView.Held held) {
    Map<Long, ObjectNode> listed = MetadataJson.snapshotsIn(json);
    SnapshotLog log = new SnapshotLog(ref.warehouse());
    Snapshot current = metadata.currentSnapshot();
    if (current != null) {
      log.walk(held, current.snapshotId(), listed.keySet(), metadata.snapshotLog().size());
    }
    long assigned = log.versions.assignedAt(ref.ref()).map(Instant::toEpochMilli).orElse(0L);
    ArrayNode written = json.putArray("snapshot-log");
    Map<Long, Long> times = new HashMap<>();
    long later = Long.MAX_VALUE;
    for (Entry entry : log.entries) {
      long millis = Math.max(entry.millis(), assigned);
      // Of two entries of one time, engines take the first.
      if (millis < later) {
        written.insertObject(0).put(TIME, millis).put("snapshot-id", entry.snapshotId());
        times.put(entry.snapshotId(), millis);
        json.put("last-updated-ms", Math.max(millis, json.path("last-updated-ms").asLong()));
      }
      later = millis;
    }
    date(MetadataJson.ancestorsOf(metadata), times, listed);
  }

  /** A snapshot that came within a commit gets that commit's time. */
  private static void date(
      List<Snapshot> newestFirst, Map<Long, Long> times, Map<Long, ObjectNode> listed) {
    long millis = Long.MAX_VALUE;
    for (Snapshot snapshot : newestFirst) {
      Long logged = times.remove(snapshot.snapshotId());
      if (logged != null) {
        millis = logged;
      } else if (times.isEmpty()) {
        millis = Math.min(millis, snapshot.timestampMillis());
      }
      ObjectNode json = listed.get(snapshot.snapshotId());
      if (json != null) {
        json.put(TIME, millis);
      }
    }
  }

  /**
   * Goes back by first parents, and skips the commits that left the table alone. While the stored
   * log is the longer, it also passes a time when the table was dropped, to be registered again.
   */
  private void walk(RefView.Held held, long current, Set<Long> listed, int storedEntries) {
    Commit commit = held.commit();
    TableEntry table = held.table();
    add(current, commit);
    for (long id = current; !commit.parents().isEmpty() && commitsLeft-- > 0; ) {
      List<Hash> skips = commit.skipsPast(List.of(table.key()));
      commit = versions.commitOf(skips.isEmpty() ? commit.parents().get(0) : skips.get(0));
      CatalogState state = versions.stateOf(commit);
      // An engine's replacement is another table, which lists the old one's snapshots.
      TableEntry earlier =
          state.entry(table.key()).orElse(null) instanceof TableEntry named
              ? named
              : state.sameTable(table).orElse(null);
      if (earlier != null) {
        if (!earlier.handle().equals(table.handle())) {
          id = versions.horizon().retains(commit) ? snapshotOf(earlier) : NONE;
        }
        if (!listed.contains(id)) {
          return;
        }
        table = earlier;
        add(id, commit);
      } else if (entries.size() >= storedEntries) {
        return;
      }
    }
  }

  private void add(long id, Commit commit) {
    if (!entries.isEmpty() && entries.get(entries.size() - 1).snapshotId() == id) {
      entries.remove(entries.size() - 1);
    }
    entries.add(new Entry(id, commit.time().toEpochMilli()));
  }

  private long snapshotOf(TableEntry table) {
    if (TailFlush.isNeeded(table, tables)) {
      return NONE;
    }
    WarehouseIo io = tables.io();
    String location = tables.metadataLocation(table);
    return CURRENT_IDS.get(
        io.keyOf(location),
        key -> {
          Long id =
              io.find(key).map(json -> Json.read(json, Current.class, location).id()).orElse(null);
          return new HeapCache.Weighed<>(Objects.requireNonNullElse(id, NONE), Long.BYTES);
        });
  }
}
