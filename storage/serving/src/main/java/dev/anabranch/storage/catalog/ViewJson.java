package dev.anabranch.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.Names;
import java.util.UUID;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewProperties;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;

/**
 * Turns a view's entry into the metadata that an engine is shown, and back. No engine may run a
 * view with another meaning than it was written with, and two things in Iceberg's metadata would
 * let it.
 *
 * <p><b>The dialect.</b> Iceberg's library gives an engine the first query if none is in its
 * dialect, and Spark runs that. So each version is shown with a first query that fails everywhere.
 * An engine that replaces the view leaves that one out, which Iceberg's library must be told to
 * allow. {@link RefViewOperations} then enforces what the view's own property says.
 *
 * <p><b>The default catalog.</b> Trino stores the name of the session's catalog. A view made on
 * {@code dev} and merged would go on reading the tables of {@code dev}. So a catalog that is named
 * after the view's branch stands for the ref that is read. Any other name may or may not mean that
 * branch, so on other refs it is replaced by one that does not exist.
 */
final class ViewJson {
  static final String OWN_DIALECT = "anabranch";
  static final String GUARD_DIALECT = "other";
  private static final String MAY_DROP = ViewProperties.REPLACE_DROP_DIALECT_ALLOWED;
  private static final String DEFAULT_CATALOG = "default-catalog";
  private static final String REPRESENTATIONS = "representations";
  private static final String NO_CATALOG = "name_each_catalog_after_its_ref";

  private ViewJson() {}

  /** Where a view lies unless its engine says otherwise. No file is ever written there. */
  static String defaultLocation(RefView ref, String uuid) {
    return ref.warehouse().tables().io().root() + "/views/" + uuid;
  }

  /** The view as it was written. */
  static ViewMetadata stored(ViewEntry view, RefView ref) {
    return view.foreign() != null
        ? ViewMetadataParser.fromJson(view.foreign().metadata())
        : ofOwn(view, ref);
  }

  /** Its schema is empty: the columns' types are known only once the driver has bound the query. */
  private static ViewMetadata ofOwn(ViewEntry view, RefView ref) {
    String uuid = UUID.nameUUIDFromBytes(view.key().getBytes(UTF_8)).toString();
    ViewVersion version =
        ImmutableViewVersion.builder()
            .versionId(1)
            .schemaId(0)
            .timestampMillis(0)
            .defaultNamespace(Namespace.of(view.defaultSchema()))
            .addRepresentations(
                ImmutableSQLViewRepresentation.builder()
                    .dialect(OWN_DIALECT)
                    .sql(view.sql())
                    .build())
            .build();
    return ViewMetadata.builder()
        .assignUUID(uuid)
        .setLocation(defaultLocation(ref, uuid))
        .setCurrentVersion(version, new Schema())
        .build();
  }

  static ViewMetadata shown(ViewEntry view, RefView ref) {
    ViewMetadata stored = stored(view, ref);
    ObjectNode json = treeOf(stored);
    json.withObjectProperty("properties").put(MAY_DROP, "true");
    for (JsonNode version : json.get("versions")) {
      ArrayNode queries = (ArrayNode) version.get(REPRESENTATIONS);
      String dialects =
          String.join("_and_", queries.findValuesAsText("dialect")).replaceAll("\\W", "_");
      queries
          .insertObject(0)
          .put("type", "sql")
          .put("dialect", GUARD_DIALECT)
          .put("sql", "SELECT this_view_runs_only_in_" + dialects);
      ViewEntry.Foreign foreign = view.foreign();
      if (foreign != null
          && !foreign.branch().equals(ref.ref())
          && version.hasNonNull(DEFAULT_CATALOG)) {
        boolean own = Names.same(version.get(DEFAULT_CATALOG).asText(), foreign.branch());
        ((ObjectNode) version).put(DEFAULT_CATALOG, own ? ref.ref() : NO_CATALOG);
      }
    }
    // The protocol requires a file's name, and clients may tell versions apart by it.
    byte[] bytes = Json.write(json);
    String folder =
        stored
            .properties()
            .getOrDefault(ViewProperties.WRITE_METADATA_LOCATION, stored.location() + "/metadata");
    String file = folder + "/" + UUID.nameUUIDFromBytes(bytes) + ".metadata.json";
    return ViewMetadataParser.fromJson(file, new String(bytes, UTF_8));
  }

  /** An engine's change of a {@link #shown} view, without what was added for showing. */
  static ViewMetadata toStore(ViewMetadata next, @Nullable ViewMetadata before) {
    ObjectNode json = treeOf(next);
    for (JsonNode version : json.get("versions")) {
      ArrayNode queries = (ArrayNode) version.get(REPRESENTATIONS);
      for (int i = queries.size() - 1; i >= 0; i--) {
        if (queries.get(i).path("dialect").asText().equalsIgnoreCase(GUARD_DIALECT)) {
          queries.remove(i);
        }
      }
    }
    if (before != null && next.changes().stream().noneMatch(ViewJson::decidesOnDialects)) {
      ObjectNode properties = json.withObjectProperty("properties");
      properties.remove(MAY_DROP);
      if (before.properties().containsKey(MAY_DROP)) {
        properties.put(MAY_DROP, before.properties().get(MAY_DROP));
      }
    }
    return ViewMetadataParser.fromJson(new String(Json.write(json), UTF_8));
  }

  private static boolean decidesOnDialects(MetadataUpdate change) {
    return (change instanceof MetadataUpdate.SetProperties set
            && set.updated().containsKey(MAY_DROP))
        || (change instanceof MetadataUpdate.RemoveProperties remove
            && remove.removed().contains(MAY_DROP));
  }

  private static ObjectNode treeOf(ViewMetadata metadata) {
    return Json.read(
        ViewMetadataParser.toJson(metadata).getBytes(UTF_8), ObjectNode.class, metadata.location());
  }
}
