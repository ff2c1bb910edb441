package dev.anabranch.storage.warehouse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.HashedFile;
import dev.anabranch.storage.fileio.TableFolder;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.iceberg.ForeignMetadata;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.stream.MetadataJson;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser.Codec;

/**
 * Gives the tables of a format 1 warehouse on Nessie the location of a {@link TableFolder}. There
 * other engines read the metadata files themselves, and no commit can reach a tag or a past state.
 * So each file is amended in place, once, which changes no table and no hash.
 */
record LocationUpgrade(ObjectStore store, NumberedLog log, Tables tables, IoPool ioPool) {
  private static final String DONE = "locations";

  /** Any number of processes may run it at once, and the next finishes one that was cut short. */
  void run(Cancellation cancellation) {
    if (isDone(log.lastKnown()) || isDone(log.latest())) {
      return;
    }
    List<String> keys;
    try (Stream<ObjectStore.Listed> all = tables.files().list()) {
      keys =
          all.map(ObjectStore.Listed::key).filter(key -> key.endsWith(".metadata.json")).toList();
    }
    List<Boolean> unused =
        ioPool.map(
            keys,
            key -> {
              cancellation.check();
              return amend(key);
            });
    LogRecord.Update done = new LogRecord.Update("upgrade", DONE, null, "empty");
    log.append(cancellation, state -> Optional.of(done).filter(any -> !isDone(state)));
  }

  private static boolean isDone(LogState state) {
    return state.values().get(DONE).isPresent();
  }

  private boolean amend(String key) {
    WarehouseIo io = tables.io();
    TableMetadata metadata;
    try {
      metadata = ForeignMetadata.read(io.newInputFile(io.locationOf(key)));
    } catch (AnabranchException e) {
      // No engine can load such a file either, so none sweeps by it.
      if (e.state() == SqlState.DAMAGED_FILE || e.state() == SqlState.MISSING_FILE) {
        return false;
      }
      throw e;
    }
    if (!io.owns(metadata.location()) || TableFolder.isSwept(metadata.location())) {
      return false;
    }
    ObjectNode json = MetadataJson.of(metadata);
    new TableFolder(io.locationOf(io.keyOf(metadata.location()))).showIn(json);
    byte[] content = HashedFile.amended(key, Json.write(json));
    store.put(key, Codec.fromFileName(key) == Codec.GZIP ? gzip(content) : content);
    return true;
  }

  private static byte[] gzip(byte[] content) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
