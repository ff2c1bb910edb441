package dev.anabranch.storage.iceberg.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Json;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** A table's metadata as JSON, for the edits that Iceberg's API does not offer. */
public final class MetadataJson {
  private MetadataJson() {}

  public static ObjectNode of(TableMetadata metadata) {
    return Json.read(
        TableMetadataParser.toJson(metadata).getBytes(UTF_8),
        ObjectNode.class,
        metadata.location());
  }

  /** Goes through text, because Spark's Iceberg has a Jackson of its own. */
  public static TableMetadata parse(ObjectNode json, @Nullable String file) {
    return TableMetadataParser.fromJson(file, new String(Json.write(json), UTF_8));
  }

  /** The objects of {@code snapshots}, by their ids. */
  public static Map<Long, ObjectNode> snapshotsIn(ObjectNode json) {
    Map<Long, ObjectNode> byId = new HashMap<>();
    json.path("snapshots").forEach(one -> byId.put(idOf(one), (ObjectNode) one));
    return byId;
  }

  /** Removes these snapshots, and all that names them. */
  public static void removeSnapshots(ObjectNode json, Set<Long> ids) {
    for (String list : List.of("snapshots", "snapshot-log", "statistics", "partition-statistics")) {
      json.withArrayProperty(list).removeIf(one -> ids.contains(idOf(one)));
    }
  }

  static long idOf(JsonNode node) {
    return node.path("snapshot-id").asLong();
  }

  /** The current snapshot and its ancestors, newest first, as far as they are listed. */
  public static List<Snapshot> ancestorsOf(TableMetadata metadata) {
    Set<Snapshot> ancestors = new LinkedHashSet<>();
    Snapshot next = metadata.currentSnapshot();
    while (next != null && ancestors.add(next)) {
      next = next.parentId() == null ? null : metadata.snapshot(next.parentId());
    }
    return List.copyOf(ancestors);
  }
}
