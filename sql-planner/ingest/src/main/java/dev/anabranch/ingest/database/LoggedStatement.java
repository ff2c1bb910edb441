package dev.anabranch.ingest.database;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement that the binary log holds as text.
 *
 * @param database the one that its session was using, or empty
 */
record LoggedStatement(String database, String sql) {
  private static final String NAME = "(`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|[^\\s`\".,;(]++)";
  private static final Pattern PREFIX =
      Pattern.compile("(?s)(?:use " + NAME + "; )?(?:\\s++|/\\*[^!].*?\\*/)*+");
  private static final Pattern ONE_TARGET =
      Pattern.compile(
          "(?i)(?:INSERT|REPLACE)(?:\\s+IGNORE)?\\s+INTO\\s+%1$s\\.|UPDATE\\s+%1$s\\.%1$s\\s+SET\\b|DELETE\\s+FROM\\s+%1$s\\.%1$s\\s+WHERE\\b"
              .formatted(NAME));
  private static final int[] TARGET_DATABASES = {1, 2, 4};

  /** From the description that {@code SHOW BINLOG EVENTS} gives. */
  static LoggedStatement of(String info) {
    Matcher prefix = PREFIX.matcher(info);
    return prefix.lookingAt()
        ? new LoggedStatement(
            prefix.group(1) == null ? "" : unquoted(prefix.group(1)), info.substring(prefix.end()))
        : new LoggedStatement("", info);
  }

  private static String unquoted(String name) {
    String mark = name.substring(0, 1);
    return "`\"".contains(mark)
        ? name.substring(1, name.length() - 1).replace(mark + mark, mark)
        : name;
  }

  boolean startsWith(String words) {
    return sql.regionMatches(true, 0, words, 0, words.length());
  }

  /**
   * Whether the statement may write to this database. Triggers and views can carry a write to any
   * of its tables, so only a statement that stays out of the database is safe. Those must be let
   * through, since checksum tools and hosted servers log them constantly.
   */
  boolean mayWriteIn(String followed) {
    Matcher target = ONE_TARGET.matcher(sql);
    if (target.lookingAt()) {
      for (int group : TARGET_DATABASES) {
        if (target.group(group) != null) {
          return unquoted(target.group(group)).equalsIgnoreCase(followed);
        }
      }
    }
    return database.equalsIgnoreCase(followed) || mentions(followed);
  }

  boolean mentions(String name) {
    return Pattern.compile("(?iu)(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])")
        .matcher(sql.replace("``", "`").replace("\"\"", "\""))
        .find();
  }
}
