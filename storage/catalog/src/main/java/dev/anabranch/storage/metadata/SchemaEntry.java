package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.anabranch.storage.type.Names;
import java.util.Map;
import java.util.Objects;

/**
 * A schema. Its tables and views are entries of their own.
 *
 * @param properties what other engines have noted on it
 */
public record SchemaEntry(
    String name, @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> properties)
    implements CatalogEntry {
  public SchemaEntry {
    properties = Map.copyOf(Objects.requireNonNullElse(properties, Map.of()));
  }

  public SchemaEntry(String name) {
    this(name, Map.of());
  }

  public static String keyOf(String name) {
    return "#schema/" + Names.fold(name);
  }

  @Override
  public String key() {
    return keyOf(name);
  }

  @Override
  public String noun() {
    return "schema";
  }
}
