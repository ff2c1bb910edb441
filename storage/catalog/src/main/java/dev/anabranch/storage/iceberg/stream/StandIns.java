package dev.anabranch.storage.iceberg.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.iceberg.stream.SinkMarkers.Marker;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/**
 * The snapshots that other engines see in place of those that the metadata no longer lists. Without
 * them, a stream from the start would silently lack rows, and a sink would commit a batch again.
 *
 * <pre>
 * stored               S7 - S8 - S9
 * shown    M - D - B - S7 - S8 - S9
 *
 * M  a replace of nothing, with a {@linkplain SinkMarkers sink's marker}; one for each sink
 * D  a delete, if rows of B's files are deleted: a stream must stop, or be told to skip deletes
 * B  the {@link BaseSnapshot}
 * </pre>
 */
public final class StandIns {
  /** The summary's key that marks one. It holds the real parent of the oldest snapshot, if any. */
  private static final String LABEL = "anabranch.stand-in";

  private static final String PARENT = "parent-snapshot-id";
  private static final String SUMMARY = "summary";

  private final ObjectNode json;
  private final Snapshot oldest;
  private ObjectNode first;

  private StandIns(ObjectNode json, Snapshot oldest) {
    this.json = json;
    this.oldest = oldest;
    this.first = requireNonNull(MetadataJson.snapshotsIn(json).get(oldest.snapshotId()));
  }

  /** Adds them to the metadata's JSON, which may list fewer snapshots than the metadata. */
  public static void addTo(ObjectNode json, TableMetadata metadata, BaseSnapshot base) {
    Map<Long, ObjectNode> listed = MetadataJson.snapshotsIn(json);
    List<Snapshot> ancestors =
        MetadataJson.ancestorsOf(metadata).stream()
            .takeWhile(snapshot -> listed.containsKey(snapshot.snapshotId()))
            .toList();
    if (ancestors.isEmpty()) {
      return;
    }
    Snapshot oldest = ancestors.get(ancestors.size() - 1);
    StandIns standIns = new StandIns(json, oldest);
    if (oldest.parentId() != null) {
      standIns.addBase(metadata, base);
    }
    SinkMarkers markers = SinkMarkers.of(metadata);
    markers.asProperties().forEach(json.withObjectProperty("properties")::put);
    Map<String, Marker> hidden = new LinkedHashMap<>();
    markers.all().forEach(marker -> hidden.put(marker.sink(), marker));
    for (Snapshot snapshot : ancestors) {
      for (Marker marker : SinkMarkers.in(snapshot)) {
        if (!hidden.remove(marker.sink(), marker) && hidden.containsKey(marker.sink())) {
          // A merge has brought a newer one, and the sink takes the first that it meets.
          requireNonNull(listed.get(snapshot.snapshotId()))
              .withObjectProperty(SUMMARY)
              .remove(marker.summary().keySet());
        }
      }
    }
    hidden.forEach(
        (sink, marker) -> standIns.addEmpty(sink, DataOperations.REPLACE, marker.summary()));
  }

  private void addBase(TableMetadata metadata, BaseSnapshot base) {
    ObjectNode snapshot = base.before(oldest, idFor("base"), metadata);
    add(snapshot, idFor("base"));
    if (oldest.summary() == null
        || !"0".equals(oldest.summary().get(SnapshotSummary.TOTAL_DELETE_FILES_PROP))) {
      if (oldest.deleteManifests(base.io()).stream()
          .anyMatch(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())) {
        addEmpty("deletes", DataOperations.DELETE, Map.of());
      }
    }
  }

  /** It shares the oldest snapshot's manifests, none of which it has added. */
  private void addEmpty(String role, String operation, Map<String, String> entries) {
    ObjectNode snapshot = json.objectNode().put("manifest-list", oldest.manifestListLocation());
    ObjectNode summary = snapshot.putObject(SUMMARY).put("operation", operation);
    entries.forEach(summary::put);
    add(snapshot, idFor(role));
  }

  private void add(ObjectNode snapshot, long id) {
    first.put(PARENT, id);
    snapshot
        .put("snapshot-id", id)
        .put("timestamp-ms", first.path("timestamp-ms").asLong() - 1)
        .put("sequence-number", 0)
        .remove("schema-id");
    if (oldest.schemaId() != null) {
      snapshot.put("schema-id", oldest.schemaId());
    }
    snapshot.withObjectProperty(SUMMARY).put(LABEL, Objects.toString(oldest.parentId(), ""));
    json.withArrayProperty("snapshots").insert(0, snapshot);
    first = snapshot;
  }

  /** The same for as long as the oldest snapshot is, so that a stream's offset stays good. */
  private long idFor(String role) {
    return UUID.nameUUIDFromBytes((oldest.snapshotId() + role).getBytes(UTF_8))
            .getMostSignificantBits()
        & Long.MAX_VALUE;
  }

  /** The metadata as it was before it got any. */
  public static TableMetadata removeFrom(TableMetadata metadata) {
    Map<Long, String> parents = new HashMap<>();
    for (Snapshot snapshot : metadata.snapshots()) {
      String parent = snapshot.summary() == null ? null : snapshot.summary().get(LABEL);
      if (parent != null && !snapshot.equals(metadata.currentSnapshot())) {
        parents.put(snapshot.snapshotId(), parent);
      }
    }
    if (parents.isEmpty()) {
      return metadata;
    }
    ObjectNode json = MetadataJson.of(metadata);
    MetadataJson.removeSnapshots(json, parents.keySet());
    for (ObjectNode snapshot : MetadataJson.snapshotsIn(json).values()) {
      String parent = parents.get(snapshot.path(PARENT).asLong());
      if (parent != null && parent.isEmpty()) {
        snapshot.remove(PARENT);
      } else if (parent != null) {
        snapshot.put(PARENT, NumberUtils.toLong(parent));
      }
    }
    return MetadataJson.parse(json, metadata.metadataFileLocation());
  }
}
