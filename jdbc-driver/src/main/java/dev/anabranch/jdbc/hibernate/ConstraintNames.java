package dev.anabranch.jdbc.hibernate;

import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the violated constraint in an error's message. */
final class ConstraintNames {
  /**
   * By SQLSTATE. A row's values may look like anything, so each pattern skips all that it can of
   * them.
   */
  private static final Map<String, Pattern> NAMES =
      Map.of(
          "23502", Pattern.compile("The column '(.+?)' of "),
          "23503", Pattern.compile("foreign key constraint \"(.+?)\":"),
          "23505", Pattern.compile("(?s)^.* against its (?:primary|unique) key '(.+?)'"),
          "23514", Pattern.compile("(?s)^.* fails the check '(.+?)':"));

  private ConstraintNames() {}

  /**
   * In lower case, as PostgreSQL reports a name that was not quoted. For {@code NOT NULL}, it is
   * the column's.
   */
  static @Nullable String in(SQLException failure) {
    Pattern pattern = NAMES.get(String.valueOf(failure.getSQLState()));
    if (pattern == null) {
      return null;
    }
    Matcher name = pattern.matcher(String.valueOf(failure.getMessage()));
    return name.find() ? name.group(1).toLowerCase(Locale.ROOT) : null;
  }
}
