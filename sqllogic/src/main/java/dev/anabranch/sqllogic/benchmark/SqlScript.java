package dev.anabranch.sqllogic.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A resource of statements, each after a line such as {@code -- name: g1}. */
final class SqlScript {
  /** Seeded random values for DuckDB. The same {@code i} and {@code salt} give the same one. */
  static final String MACROS =
      """
      CREATE OR REPLACE TEMP MACRO mixed(i, salt) AS hash(i::BIGINT * 1000003 + salt);
      CREATE OR REPLACE TEMP MACRO pick(i, salt, n) AS (mixed(i, salt) % n::UBIGINT)::INT;
      CREATE OR REPLACE TEMP MACRO fraction(i, salt) AS (mixed(i, salt) >> 11)::DOUBLE / 2 ** 53;
      CREATE OR REPLACE TEMP MACRO skewed(i, salt, n, steepness) AS floor(n * fraction(i, salt) ** steepness)::INT;
      CREATE OR REPLACE TEMP MACRO word(i, salt) AS
        translate(substring(mixed(i, salt)::VARCHAR, 3, 4 + pick(i, salt, 7)), '0123456789', 'aekinorstl');
      """;

  private SqlScript() {}

  /** By name, in order. */
  static Map<String, String> read(String resource) {
    Map<String, String> statements = new LinkedHashMap<>();
    String[] parts = text(resource).split("(?m)^-- name: ");
    for (String part : List.of(parts).subList(1, parts.length)) {
      String[] nameAndText = part.split("\n", 2);
      statements.put(nameAndText[0], nameAndText[1].strip());
    }
    return statements;
  }

  static String text(String resource) {
    try (InputStream text = SqlScript.class.getResourceAsStream("/" + resource)) {
      if (text == null) {
        throw new IOException("The class path has no " + resource + ".");
      }
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
