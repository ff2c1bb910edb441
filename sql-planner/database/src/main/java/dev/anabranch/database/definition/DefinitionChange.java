package dev.anabranch.database.definition;

import org.jspecify.annotations.Nullable;

/**
 * One change to an object's definition.
 *
 * @param part the kind of part, such as {@code column} or {@code default}; the object's own kind if
 *     it changed as a whole
 * @param name the part's, where an object may have several of its kind
 * @param before the part as SQL, or its name if it was renamed; null if that version lacks it
 */
public record DefinitionChange(
    String part,
    @Nullable String name,
    String change,
    @Nullable String before,
    @Nullable String after) {
  static DefinitionChange of(
      String part, @Nullable String name, @Nullable String before, @Nullable String after) {
    return new DefinitionChange(
        part,
        name,
        before == null ? "added" : after == null ? "removed" : "modified",
        before,
        after);
  }

  static DefinitionChange renamed(String part, @Nullable String name, String before, String after) {
    return new DefinitionChange(part, name, "renamed", before, after);
  }
}
