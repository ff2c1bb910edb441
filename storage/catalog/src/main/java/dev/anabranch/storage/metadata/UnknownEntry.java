package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.databind.JsonNode;

/** An entry of a type that a newer driver has added. Commits and merges carry it along unread. */
public record UnknownEntry(String key, JsonNode json) implements CatalogEntry {
  @Override
  public String name() {
    return json.path("name").asText(key);
  }

  @Override
  public String noun() {
    return json.path("type").asText();
  }
}
