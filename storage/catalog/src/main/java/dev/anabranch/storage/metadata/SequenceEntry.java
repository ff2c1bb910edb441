package dev.anabranch.storage.metadata;

import dev.anabranch.storage.type.Names;
import org.jspecify.annotations.Nullable;

/**
 * A sequence.
 *
 * @param id what it is known by on every branch, whatever it is renamed to
 * @param bits those of its type: 16, 32 or 64
 * @param owner the column that it is dropped and restarted with
 */
public record SequenceEntry(
    String schema, String name, String id, int bits, Sequence sequence, @Nullable Owner owner)
    implements SchemaMember {

  /** A column, by its table's id and its own. */
  public record Owner(String table, int fieldId) {}

  public static String keyOf(String schema, String name) {
    return "#sequence/" + Names.quote(Names.fold(schema)) + "." + Names.fold(name);
  }

  @Override
  public String key() {
    return keyOf(schema, name);
  }

  @Override
  public String identity() {
    return id;
  }

  @Override
  public String noun() {
    return "sequence";
  }

  /** The log's key of the counter that it began with. */
  public String counter() {
    return "sequence/" + id;
  }

  public SequenceEntry with(Sequence other) {
    return new SequenceEntry(schema, name, id, bits, other, owner);
  }

  public SequenceEntry renamed(String newSchema, String newName) {
    return new SequenceEntry(newSchema, newName, id, bits, sequence, owner);
  }
}
