package dev.anabranch.storage.metadata;

/** An entry that lies in a schema. */
public sealed interface SchemaMember extends CatalogEntry
    permits RelationEntry, SequenceEntry, TypeEntry {
  String schema();

  @Override
  default String displayName() {
    return schema() + "." + name();
  }
}
