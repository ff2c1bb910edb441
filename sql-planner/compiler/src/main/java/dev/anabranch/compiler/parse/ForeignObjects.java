package dev.anabranch.compiler.parse;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kinds of object that PostgreSQL has, and we lack. */
final class ForeignObjects {
  private static final Set<String> KINDS =
      Set.of(
          "AGGREGATE",
          "CAST",
          "COLLATION",
          "CONSTRAINT TRIGGER",
          "CONVERSION",
          "DEFAULT PRIVILEGES",
          "EVENT TRIGGER",
          "EXTENSION",
          "FOREIGN DATA",
          "FOREIGN TABLE",
          "FUNCTION",
          "LANGUAGE",
          "OPERATOR",
          "POLICY",
          "PROCEDURE",
          "PUBLICATION",
          "ROLE",
          "ROUTINE",
          "RULE",
          "SERVER",
          "STATISTICS",
          "SUBSCRIPTION",
          "TABLESPACE",
          "TEXT SEARCH",
          "TRIGGER",
          "USER");

  private ForeignObjects() {}

  /** The kind that these words begin with; null if they name none. */
  static @Nullable String named(String first, String second) {
    return Stream.of(first + " " + second, first)
        .map(words -> words.toUpperCase(Locale.ROOT))
        .filter(KINDS::contains)
        .findFirst()
        .orElse(null);
  }
}
