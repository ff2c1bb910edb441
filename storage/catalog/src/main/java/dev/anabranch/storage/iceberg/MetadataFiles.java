package dev.anabranch.storage.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.fileio.HashedFile;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.iceberg.stream.BaseSnapshot;
import dev.anabranch.storage.iceberg.stream.MetadataJson;
import dev.anabranch.storage.iceberg.stream.SinkMarkers;
import dev.anabranch.storage.iceberg.stream.SnapshotRetention;
import dev.anabranch.storage.iceberg.stream.StandIns;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.object.ObjectStore;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/**
 * Reads, caches and writes Iceberg's metadata files. A file's name ends with its content's hash.
 */
final class MetadataFiles {
  private static final String EXTENSION = ".metadata.json";

  /** Nessie's clients add this as they load a table, and write it back with their next commit. */
  private static final String NESSIE_COMMIT = "nessie.commit.id";

  private final ObjectStore store;
  private final WarehouseIo reader;
  private final boolean readByEngines;
  private final HeapCache<String, TableMetadata> cache = new HeapCache<>("table metadata");

  /** {@code readByEngines} is whether other engines load these very files, as on Nessie. */
  MetadataFiles(ObjectStore store, WarehouseIo reader, boolean readByEngines) {
    this.readByEngines = readByEngines;
    this.reader = reader;
    this.store = store;
  }

  TableMetadata read(String key) {
    return cache.get(
        key,
        absent -> {
          TableMetadata metadata = StandIns.removeFrom(parse(key));
          return new Weighed<>(metadata, MetadataWeight.of(metadata));
        });
  }

  /** Whether another engine wrote the file. */
  boolean isForeign(String key) {
    return !reader.folders().isKey(key) || !HashedFile.isHashed(key);
  }

  private TableMetadata parse(String key) {
    if (isForeign(key)) {
      String location = reader.locationOf(key);
      TableMetadata metadata = ForeignMetadata.read(reader.newInputFile(location));
      ForeignMetadata.requireUnencrypted(metadata);
      return metadata.properties().containsKey(NESSIE_COMMIT)
          ? TableMetadata.buildFrom(
                  TableMetadata.buildFrom(metadata).removeProperties(Set.of(NESSIE_COMMIT)).build())
              .discardChanges()
              .withMetadataLocation(location)
              .build()
          : metadata;
    }
    byte[] content = HashedFile.read(store, key);
    return TableMetadataParser.fromJson(reader.locationOf(key), new String(content, UTF_8));
  }

  /** Writes the metadata without its older snapshots, and returns the file's key. */
  String write(TableMetadata metadata, FileNamer files, WarehouseIo io) {
    TableMetadata.Builder builder =
        ForeignMetadata.withSnapshotLog(metadata)
            .setLocation(files.folder().location())
            .setProperties(files.folder().writePaths());
    List<Snapshot> dropped = SnapshotRetention.listedBy(metadata.properties()).toDrop(metadata);
    if (!dropped.isEmpty()) {
      builder.setProperties(SinkMarkers.of(metadata).asProperties()).removeSnapshots(dropped);
    }
    TableMetadata trimmed = builder.build();
    ObjectNode json = MetadataJson.of(trimmed);
    SnapshotIds.startLogAfterGaps(json, trimmed);
    if (readByEngines) {
      StandIns.addTo(json, trimmed, new BaseSnapshot(io, files.folder(), 0));
    }
    byte[] content = Json.write(json);
    // Two writers can make the same bytes, and the one that rolls back deletes its file.
    String writer = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    String location = files.newMetadataLocation(writer + "-" + HashedFile.name(content, EXTENSION));
    String key = io.keyOf(location);
    io.putLast(key, content);
    TableMetadata stored =
        TableMetadata.buildFrom(trimmed).discardChanges().withMetadataLocation(location).build();
    cache.put(key, stored, MetadataWeight.of(stored));
    return key;
  }
}
