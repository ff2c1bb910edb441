package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.stream.Stream;

/** Something that a catalog holds under a name. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = SchemaEntry.class, name = "schema"),
  @JsonSubTypes.Type(value = TableEntry.class, name = "table"),
  @JsonSubTypes.Type(value = ViewEntry.class, name = "view"),
  @JsonSubTypes.Type(value = SequenceEntry.class, name = "sequence"),
  @JsonSubTypes.Type(value = TypeEntry.class, name = "type"),
  @JsonSubTypes.Type(value = CheckEntry.class, name = "check"),
  @JsonSubTypes.Type(value = PipeEntry.class, name = "pipe")
})
public sealed interface CatalogEntry
    permits SchemaEntry, SchemaMember, CheckEntry, PipeEntry, UnknownEntry {
  /** Whether this driver has a class for entries whose JSON has this {@code type}. */
  static boolean isKnownType(String type) {
    return Stream.of(CatalogEntry.class.getAnnotation(JsonSubTypes.class).value())
        .anyMatch(known -> known.name().equals(type));
  }

  /** The name in its original case. */
  String name();

  /** Where the catalog's tree keeps it. Two entries with one key cannot both exist. */
  String key();

  /** What results and messages call an entry of this kind, such as "table". */
  String noun();

  /** What identifies it across commits: its id, which survives renames, or else its key. */
  default String identity() {
    return this instanceof TableEntry table ? table.id() : key();
  }

  /** The name that results and messages show. */
  default String displayName() {
    return name();
  }
}
