package dev.anabranch.storage.commit;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.UnknownEntry;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A catalog's entry as its tree holds it. What a newer driver has put there is written back.
 *
 * @param original the JSON that was read, if it has fields that this driver does not know
 */
record TreeValue(CatalogEntry entry, @Nullable JsonNode original) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static TreeValue parse(JsonNode json) {
    if (!CatalogEntry.isKnownType(json.path("type").asText())) {
      return new TreeValue(new UnknownEntry("", json), null);
    }
    CatalogEntry exact = Json.convertIfAllKnown(json, CatalogEntry.class);
    return exact != null
        ? new TreeValue(exact, null)
        : new TreeValue(Json.convert(json, CatalogEntry.class), json);
  }

  /** The entry under this key. That of an unknown type cannot work its key out by itself. */
  CatalogEntry at(String key) {
    return entry instanceof UnknownEntry unknown ? new UnknownEntry(key, unknown.json()) : entry;
  }

  boolean hasForeignKeys() {
    return entry instanceof TableEntry table && !table.definition().foreignKeys().isEmpty();
  }

  /** The value for an entry that takes the place of {@code before}. */
  static TreeValue after(@Nullable TreeValue before, CatalogEntry entry) {
    if (entry instanceof UnknownEntry unknown) {
      return new TreeValue(new UnknownEntry("", unknown.json()), null);
    }
    boolean same =
        before != null
            && before.original != null
            && before.entry.getClass() == entry.getClass()
            && before.entry.identity().equals(entry.identity());
    return new TreeValue(entry, same ? Objects.requireNonNull(before).original : null);
  }

  @JsonValue
  JsonNode json() {
    if (entry instanceof UnknownEntry unknown) {
      return unknown.json();
    }
    JsonNode ours = Json.tree(entry);
    return original == null
        ? ours
        : edited(original, Json.tree(Json.convert(original, CatalogEntry.class)), ours);
  }

  /** A three-way merge: {@code whole}, changed as its known part {@code before} was. */
  private static JsonNode edited(JsonNode whole, JsonNode before, JsonNode after) {
    if (before.equals(after)) {
      return whole;
    }
    if (!(whole instanceof ObjectNode fields) || !before.isObject() || !after.isObject()) {
      return after;
    }
    ObjectNode merged = fields.deepCopy();
    before.fieldNames().forEachRemaining(merged::remove);
    after
        .properties()
        .forEach(
            field -> {
              String name = field.getKey();
              JsonNode value = field.getValue();
              merged.set(
                  name,
                  whole.has(name) ? edited(whole.get(name), before.path(name), value) : value);
            });
    return merged;
  }
}
