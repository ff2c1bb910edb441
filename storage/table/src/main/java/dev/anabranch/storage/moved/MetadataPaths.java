package dev.anabranch.storage.moved;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.iceberg.stream.MetadataJson;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Edits the paths in a metadata file. Iceberg's API cannot, hence the JSON. */
final class MetadataPaths {
  private static final String LIST = "manifest-list";

  private MetadataPaths() {}

  /** With other manifest lists, and without the log of earlier files, which have the old paths. */
  static ObjectNode withLists(TableMetadata metadata, UnaryOperator<String> lists) {
    ObjectNode json = MetadataJson.of(metadata);
    json.putArray("metadata-log");
    json.path("snapshots").forEach(snapshot -> edit(snapshot, LIST, lists));
    return json;
  }

  /** Changes all paths but those of the manifest lists. */
  static void move(ObjectNode json, UnaryOperator<String> paths) {
    edit(json, "location", paths);
    edit(json.path("properties"), TableProperties.WRITE_DATA_LOCATION, paths);
    edit(json.path("properties"), TableProperties.WRITE_METADATA_LOCATION, paths);
    json.path("statistics").forEach(file -> edit(file, "statistics-path", paths));
    json.path("partition-statistics").forEach(file -> edit(file, "statistics-path", paths));
  }

  private static void edit(JsonNode node, String field, UnaryOperator<String> paths) {
    if (node instanceof ObjectNode object && object.has(field)) {
      object.put(field, paths.apply(object.get(field).asText()));
    }
  }
}
