package dev.anabranch.storage.cdc;

import dev.anabranch.storage.config.Source;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogReader;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Struct;

/** Lets through the DDL that leaves the followed tables' rows as they are, and refuses the rest. */
record SchemaChanges(Source source, BinlogReader.Range range) {
  private static final int LONGEST_QUOTE = 300;
  private static final Pattern TEXTS_AND_COMMENTS =
      Pattern.compile(
          "(?s)'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|`[^`]*`|/\\*[^!].*?\\*/");
  private static final Pattern REWRITES =
      Pattern.compile(
          "(?i)\\b(DROP(?!\\s+(INDEX|KEY|FOREIGN|CHECK|CONSTRAINT|DEFAULT)\\b)|RENAME(?!\\s+(INDEX|KEY)\\b)"
              + "|CHANGE|MODIFY|CONVERT|TRUNCATE|EXCHANGE|TABLESPACE|PRIMARY)\\b");
  private static final Pattern DROPS_DATABASE =
      Pattern.compile("(?is)\\s*DROP\\s+(DATABASE|SCHEMA)\\b.*");
  private static final Pattern ON_TABLES =
      Pattern.compile("(?is)\\s*(ALTER|DROP|RENAME)\\s+TABLES?\\b.*");

  void check(Struct change) {
    String ddl = change.getString("ddl");
    String words = TEXTS_AND_COMMENTS.matcher(ddl).replaceAll(" ");
    Struct origin = change.getStruct("source");
    boolean inDatabase = range.database().equals(change.getString("databaseName"));
    String named = Objects.requireNonNullElse(origin.getString("table"), "");
    for (String table : range.definitions().keySet()) {
      boolean harmed;
      if (named.isEmpty()) {
        // No table is named for a whole database, or where Debezium could not parse the statement.
        harmed =
            (inDatabase && DROPS_DATABASE.matcher(words).matches())
                || (ON_TABLES.matcher(words).matches()
                    && mentions(ddl, table)
                    && (inDatabase || mentions(ddl, range.database())));
      } else {
        boolean renamed = words.matches("(?is).*\\bRENAME\\b(?!\\s+(INDEX|KEY|COLUMN)\\b).*");
        harmed =
            (inDatabase || (renamed && mentions(ddl, range.database())))
                && (("," + named + ",").contains("," + table + ",")
                    || (renamed && mentions(ddl, table)))
                && !words.matches("(?is)\\s*CREATE\\b.*")
                && REWRITES.matcher(words).find();
      }
      if (harmed) {
        throw refuse(table, ddl);
      }
    }
  }

  private static boolean mentions(String ddl, String name) {
    return Pattern.compile("(?<![\\w$])" + Pattern.quote(name.replace("`", "``")) + "(?![\\w$])")
        .matcher(ddl)
        .find();
  }

  AnabranchException refuse(String table, String ddl) {
    String line = ddl.replaceAll("\\s+", " ");
    return SqlState.SOURCE_CHANGED.error(
        "%s.%s.%s was changed by a statement that CDC cannot follow: %s. Add RESET to load a fresh snapshot.",
        source, range.database(), table, line.substring(0, Math.min(line.length(), LONGEST_QUOTE)));
  }
}
