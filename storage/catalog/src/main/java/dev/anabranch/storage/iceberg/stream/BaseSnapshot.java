package dev.anabranch.storage.iceberg.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.fileio.SameThreadExecutor;
import dev.anabranch.storage.fileio.TableFolder;
import dev.anabranch.storage.fileio.WarehouseFiles;
import dev.anabranch.storage.fileio.WarehouseIo;
import dev.anabranch.storage.object.StoreErrors;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * One append of all the data files that came before a table's oldest listed snapshot. It is
 * derived, so whoever needs it writes it, and the next vacuum deletes it.
 *
 * @param horizon the number of the vacuums' horizon, which its files' names carry
 */
public record BaseSnapshot(WarehouseIo io, TableFolder folder, long horizon) {
  /** Its JSON. If it cannot be written, it names a file that is missing, and so fails a stream. */
  ObjectNode before(Snapshot oldest, long id, TableMetadata metadata) {
    // It holds absolute paths, which differ by the root and between a list and its local copy.
    String paths = io.root() + " " + oldest.manifestListLocation();
    String location = locationOf(id + "-" + Hash.of(paths.getBytes(UTF_8)).abbreviated() + ".json");
    try {
      byte[] json = io.find(io.keyOf(location)).orElse(null);
      if (json == null) {
        json = SnapshotParser.toJson(write(oldest, id, metadata)).getBytes(UTF_8);
        io.putLast(io.keyOf(location), json);
      }
      return Json.read(json, ObjectNode.class, location);
    } catch (AnabranchException e) {
      // All other uses of the table go on without it.
      Cancellation.current().check();
      ObjectNode missing = JsonNodeFactory.instance.objectNode();
      missing.putObject("summary").put("operation", DataOperations.APPEND);
      return missing.put(
          "manifest-list",
          locationOf("the-rows-of-expired-snapshots-need-a-catalog-that-may-write.avro"));
    }
  }

  private String locationOf(String name) {
    return folder.root() + "/metadata/base/" + WarehouseFiles.stamp(horizon) + name;
  }

  /** A stream counts its way through the files, so their order must be the same each time. */
  private Snapshot write(Snapshot oldest, long id, TableMetadata metadata) {
    Set<String> own = new HashSet<>();
    if (DataOperations.APPEND.equals(oldest.operation())) {
      SnapshotChanges.builderFor(new BaseTable(new Scratch(metadata, id, this), "base"))
          .snapshot(oldest)
          .executeWith(SameThreadExecutor.INSTANCE)
          .build()
          .addedDataFiles()
          .forEach(file -> own.add(file.location()));
    }
    TableMetadata empty =
        TableMetadata.buildFrom(metadata)
            .removeRef(SnapshotRef.MAIN_BRANCH)
            .removeProperties(metadata.properties().keySet())
            .build();
    AppendFiles append =
        new BaseTable(new Scratch(empty, id, this), "base")
            .newFastAppend()
            .writeManifestsWith(SameThreadExecutor.INSTANCE, 1);
    for (ManifestFile manifest : oldest.dataManifests(io)) {
      if (manifest.hasAddedFiles() || manifest.hasExistingFiles()) {
        try (ManifestReader<DataFile> files =
            ManifestFiles.read(manifest, io, metadata.specsById())) {
          for (DataFile file : files) {
            if (!own.contains(file.location())) {
              append.appendFile(file.copyWithoutStats());
            }
          }
        } catch (IOException e) {
          throw StoreErrors.of("read", manifest.path(), e);
        }
      }
    }
    return append.apply();
  }

  /** Lets Iceberg write a snapshot that is never committed. */
  private record Scratch(
      @Override TableMetadata current, @Override long newSnapshotId, BaseSnapshot base)
      implements TableOperations {
    @Override
    public TableMetadata refresh() {
      return current;
    }

    @Override
    public void commit(TableMetadata before, TableMetadata after) {
      throw new UnsupportedOperationException("A base snapshot is never committed");
    }

    @Override
    public FileIO io() {
      return base.io();
    }

    @Override
    public String metadataFileLocation(String name) {
      return base.locationOf(name);
    }

    @Override
    public LocationProvider locationProvider() {
      throw new UnsupportedOperationException("A base snapshot has no data files of its own");
    }
  }
}
