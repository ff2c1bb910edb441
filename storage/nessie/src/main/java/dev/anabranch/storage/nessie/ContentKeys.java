package dev.anabranch.storage.nessie;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.projectnessie.model.ContentKey;

/** Maps between Nessie's content keys and SQL's schema and table names. */
final class ContentKeys {
  static final String ROOT_SCHEMA = "public";

  private static final int MARK_LENGTH = 8;
  private static final Pattern MARK = Pattern.compile("(?<=.)~[0-9a-f]{8}$");

  private ContentKeys() {}

  /** The namespace {@code a.b} is the schema {@code "a.b"}. */
  static String schemaOf(ContentKey namespace) {
    return namespace.toCanonicalString();
  }

  static String schemaOfTable(ContentKey table) {
    return table.getElementCount() == 1 ? ROOT_SCHEMA : schemaOf(table.getParent());
  }

  /**
   * Adds a suffix that tells apart tables whose keys are one name in SQL, like {@code T} and {@code
   * t}.
   */
  static String marked(String name, String contentId) {
    return name + "~" + contentId.substring(0, MARK_LENGTH);
  }

  static ContentKey ofSchema(String schema) {
    try {
      ContentKey key = ContentKey.fromPathString(schema);
      if (schemaOf(key).equals(schema)) {
        return key;
      }
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw invalidName(schema);
    }
    throw invalidName(schema);
  }

  /** The key for a new table: always in a namespace, where users of Trino and Dremio expect it. */
  static ContentKey ofTable(String schema, String name) {
    List<String> elements = new ArrayList<>(ofSchema(schema).getElements());
    elements.add(name);
    try {
      return ContentKey.of(elements);
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw invalidName(schema + "." + name);
    }
  }

  /** Every key that a table of this name may have. */
  static List<ContentKey> possibleFor(TableEntry table) {
    List<ContentKey> keys = new ArrayList<>();
    for (String name : List.of(table.name(), MARK.matcher(table.name()).replaceFirst(""))) {
      keys.add(ofTable(table.schema(), name));
      if (table.schema().equals(ROOT_SCHEMA)) {
        keys.add(ContentKey.of(name));
      }
    }
    return keys.stream().distinct().toList();
  }

  /** The namespaces that must exist for the key, outermost first. */
  static List<ContentKey> above(ContentKey key) {
    List<ContentKey> namespaces = new ArrayList<>();
    for (int length = 1; length < key.getElementCount(); length++) {
      namespaces.add(key.truncateToLength(length));
    }
    return namespaces;
  }

  /** The entry that stands for the table under this key, if it has this metadata file. */
  static Optional<TableEntry> entryFor(
      CatalogState state, ContentKey key, String contentId, MetadataPointer metadata) {
    String schema = schemaOfTable(key);
    return state
        .relation(schema, marked(key.getName(), contentId))
        .or(() -> state.relation(schema, key.getName()))
        .filter(TableEntry.class::isInstance)
        .map(TableEntry.class::cast)
        .filter(table -> table.handle().equals(metadata))
        // A suffixed table that the driver merged from another branch has a new content id here.
        .or(
            () ->
                state.entries(TableEntry.class).stream()
                    .filter(table -> table.handle().equals(metadata))
                    .filter(table -> MARK.matcher(table.name()).find())
                    .filter(table -> possibleFor(table).contains(key))
                    .findFirst());
  }

  private static AnabranchException invalidName(String name) {
    return SqlState.INVALID_NAME.error(
        "Nessie cannot keep the name '%s'. With its schema, a name has at most 500 characters and no"
            + " control character, and a dot in a schema's name stands between two namespaces.",
        name);
  }
}
