package dev.anabranch.storage.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.fileio.TableFolder;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.stream.BaseSnapshot;
import dev.anabranch.storage.iceberg.stream.MetadataJson;
import dev.anabranch.storage.iceberg.stream.StandIns;
import dev.anabranch.storage.ids.IdAllocator;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A table's metadata as another engine should see it, which is not quite as it is stored. */
final class EngineMetadata {
  private static final long MINUTE_MILLIS = 60_000;

  /** Only for a minute, since a vacuum may still be deleting. */
  private static final HeapCache<String, Boolean> EXISTING =
      new HeapCache<>("manifest lists", 4096);

  private EngineMetadata() {}

  /**
   * The engine numbers new fields after the last ids, so those are raised to the highest of any
   * branch. The paths are set anew, for a table of format 1 and in case the warehouse has moved.
   *
   * @param held null if the ref has moved on from the engine's own commit
   */
  static TableMetadata of(
      TableMetadata stored, String tableId, RefView ref, RefView.@Nullable Held held) {
    Tables tables = ref.warehouse().tables();
    Horizon horizon = ref.warehouse().versions().horizon();
    int lastColumn = tables.ids().highest(IdAllocator.Kind.FIELD, tableId);
    int lastPartition = tables.ids().highest(IdAllocator.Kind.PARTITION_FIELD, tableId);
    ObjectNode json =
        MetadataJson.of(stored)
            .put("last-column-id", Math.max(lastColumn, stored.lastColumnId()))
            .put("last-partition-id", Math.max(lastPartition, stored.lastAssignedPartitionId()));
    TableFolder folder = tables.io().folderOf(tableId);
    folder.showIn(json);
    MetadataJson.removeSnapshots(json, absent(stored, horizon, ref.warehouse()));
    if (held != null) {
      SnapshotLog.putIn(json, stored, ref, held);
    }
    StandIns.addTo(json, stored, new BaseSnapshot(tables.io(), folder, horizon.number()));
    return MetadataJson.parse(json, stored.metadataFileLocation());
  }

  /** A metadata file lists snapshots whose files a vacuum has taken, or a remote has not sent. */
  private static Set<Long> absent(TableMetadata metadata, Horizon horizon, Warehouse warehouse) {
    WarehouseIo io = warehouse.tables().io();
    boolean hasReceived = warehouse.versions().hasReceived();
    List<Snapshot> doubtful =
        metadata.snapshots().stream()
            .filter(snapshot -> !snapshot.equals(metadata.currentSnapshot()))
            .filter(snapshot -> snapshot.manifestListLocation() != null)
            .filter(snapshot -> hasReceived || !horizon.covers(WarehouseFiles.beganOf(snapshot)))
            .toList();
    String now =
        " " + io.root() + " " + horizon.number() + " " + System.currentTimeMillis() / MINUTE_MILLIS;
    List<Boolean> exists =
        IoPool.readAll(
            io.isRemote(),
            doubtful.stream().map(Snapshot::manifestListLocation).toList(),
            list ->
                EXISTING.get(
                    list + now, key -> new HeapCache.Weighed<>(io.newInputFile(list).exists(), 0)));
    return IntStream.range(0, doubtful.size())
        .filter(i -> !exists.get(i))
        .mapToObj(i -> doubtful.get(i).snapshotId())
        .collect(Collectors.toSet());
  }
}
