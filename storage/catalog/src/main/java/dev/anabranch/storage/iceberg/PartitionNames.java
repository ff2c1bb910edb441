package dev.anabranch.storage.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Json;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Renames partition fields whose names clash with a column. Iceberg refuses a column named like a
 * partition field, even a dropped one. Partition fields are matched by id, so it is safe to append
 * that id to the name.
 */
final class PartitionNames {
  private PartitionNames() {}

  static TableShape.Partition clearOf(Schema schema, TableShape.Partition field) {
    String name = field.name();
    while (clashes(schema, name, field)) {
      name += "_" + field.fieldId();
    }
    return new TableShape.Partition(field.fieldId(), field.sourceId(), field.transform(), name);
  }

  private static boolean clashes(Schema schema, String name, TableShape.Partition field) {
    NestedField column = schema.findField(name);
    return column != null
        && !(column.fieldId() == field.sourceId() && field.transform().equals("identity"));
  }

  /** A manifest spells the names as Avro must. Rows that it could not list must not be accepted. */
  static void requireDistinct(PartitionSpec spec) {
    Map<String, String> seen = new HashMap<>();
    for (PartitionField field : spec.fields()) {
      String other = seen.put(AvroSchemaUtil.makeCompatibleName(field.name()), field.name());
      if (other != null) {
        throw new IllegalArgumentException(
            "the partition fields '%s' and '%s' would have one name in a manifest"
                .formatted(other, field.name()));
      }
    }
  }

  /** Renames the clashing fields in all specs. Iceberg's API cannot, so this edits the JSON. */
  static TableMetadata clearOf(Schema schema, TableMetadata metadata) {
    Map<Integer, String> renamed = new HashMap<>();
    for (PartitionSpec spec : metadata.specs()) {
      for (TableShape.Partition field : TableShape.partitioningOf(spec)) {
        if (clashes(schema, field.name(), field)) {
          renamed.put(field.fieldId(), clearOf(schema, field).name());
        }
      }
    }
    if (renamed.isEmpty()) {
      return metadata;
    }
    byte[] text = TableMetadataParser.toJson(metadata).getBytes(UTF_8);
    JsonNode json = Json.read(text, JsonNode.class, metadata.location());
    for (JsonNode field : json.path("partition-specs").findParents("field-id")) {
      String name = renamed.get(field.path("field-id").asInt());
      if (name != null) {
        ((ObjectNode) field).put("name", name);
      }
    }
    return TableMetadataParser.fromJson(new String(Json.write(json), UTF_8));
  }
}
