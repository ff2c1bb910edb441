package dev.anabranch.storage.cdc;

import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogReader;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Struct;

/** Lets through the DDL that leaves the followed tables' rows as they are, and refuses the rest. */
record SchemaChanges(SourceSettings source, BinlogReader.Range range) {
  private static final int LONGEST_QUOTE = 300;
  private static final Pattern TEXTS_AND_COMMENTS =
      Pattern.compile(
          "(?s)'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|`[^`]*`|/\\*[^!].*?\\*/|(?:#|-- )[^\\n]*");
  private static final Pattern REWRITES =
      Pattern.compile(
          "(?i)\\b(DROP(?!\\s+(INDEX|KEY|FOREIGN|CHECK|CONSTRAINT|DEFAULT)\\b)|RENAME(?!\\s+(INDEX|KEY)\\b)"
              + "|CHANGE|MODIFY|CONVERT|TRUNCATE|EXCHANGE|TABLESPACE|PRIMARY)\\b");
  private static final Pattern DROPS_DATABASE =
      Pattern.compile("(?is)\\s*DROP\\s+(DATABASE|SCHEMA)\\b.*");
  private static final Pattern MOVES_TABLES =
      Pattern.compile(
          "(?is)\\s*((DROP|RENAME)\\s+TABLES?\\b|ALTER\\s+TABLE\\b.*\\b(EXCHANGE\\s+PARTITION|RENAME(?!\\s+(INDEX|KEY|COLUMN)\\b))\\b).*");

  void check(Struct change) {
    String ddl = change.getString("ddl");
    String words = TEXTS_AND_COMMENTS.matcher(ddl).replaceAll(" ");
    boolean inDatabase = range.database().equals(change.getString("databaseName"));
    // Debezium names no table if it could not parse the statement, or does not know the table.
    String named = Objects.requireNonNullElse(change.getStruct("source").getString("table"), "");
    boolean dropsAll = inDatabase && DROPS_DATABASE.matcher(words).matches();
    boolean moves = MOVES_TABLES.matcher(words).matches();
    boolean rewrites = !words.matches("(?is)\\s*CREATE\\b.*") && REWRITES.matcher(words).find();
    // Whether the table may be named without its database. A table that is renamed into another
    // database is reported under that one.
    boolean mayBeBare = inDatabase || (moves && ddl.contains("."));
    for (String table : range.definitions().keySet()) {
      String name =
          mayBeBare ? "(" + qualifier() + ")?" + quoted(table) : qualifier() + quoted(table);
      if (dropsAll
          || (moves && finds("(?<![\\w$.`\"])" + name, ddl))
          || (named.isEmpty() && finds("(?i:ALTER\\s+TABLE)\\s*" + name, ddl))
          || (rewrites && inDatabase && named.equals(table))) {
        throw refuse(table, ddl);
      }
    }
  }

  private String qualifier() {
    return quoted(range.database()) + "\\s*\\.\\s*";
  }

  private static String quoted(String name) {
    return "(`%s`|\"%2$s\"|%2$s(?![\\w$]))"
        .formatted(Pattern.quote(name.replace("`", "``")), Pattern.quote(name));
  }

  /** A match that is followed by a dot is a database's name, not the table's. */
  private static boolean finds(String name, String ddl) {
    return Pattern.compile(name + "(?!\\.)").matcher(ddl).find();
  }

  AnabranchException refuse(String table, String ddl) {
    String line = ddl.replaceAll("\\s+", " ");
    return SqlState.SOURCE_CHANGED.error(
        "%s.%s.%s was changed by a statement that CDC cannot follow: %s. Add RESET to load a fresh snapshot.",
        source, range.database(), table, line.substring(0, Math.min(line.length(), LONGEST_QUOTE)));
  }
}
