package dev.anabranch.jdbc.shell;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.jdbc.tool.ToolSession;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.type.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Suggests refs, tables, columns or keywords, by the words before the cursor. */
final class Completions {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Pattern BARE_REF =
      Pattern.compile("[\\p{L}\\p{N}_]+([-./][\\p{L}\\p{N}_]+)*");
  private static final Pattern NAME = Pattern.compile("\"[^\"]+\"|[\\p{L}\\p{N}_]+");
  private static final Pattern BEFORE_BRANCH = after("branch|dry run");
  private static final Pattern BEFORE_TAG = after("tag");
  private static final Pattern BEFORE_REF =
      after(
          "ref|reference|diff|diff \\S+ to|(merge branch|cherry pick|revert)\\b[^;]* into"
              + "|create (branch|tag)\\b[^;]* from");
  private static final Pattern BEFORE_TABLE =
      after("from|join|into|update|table|view|describe|overwrite|using");
  private static final List<String> KEYWORDS =
      List.of(
          """
          ALTER ANALYZE ASSIGN BEGIN BETWEEN BRANCH BRANCHES CATALOG CHECK CHECKS CHERRY CLONE COLUMN
          COMMIT CONFLICT COPY CREATE DELETE DESCRIBE DIFF DISTINCT DROP ERASE EXCEPT EXISTS EXPLAIN FETCH FROM
          GROUP HAVING INSERT INTO JOIN LEFT LIMIT LOG MERGE MESSAGE OPTIMIZE ORDER OVERWRITE
          PARTITIONED PICK PRIMARY PROTECT PULL PUSH REMOTE REMOTES
          REVERT ROLLBACK SCHEMA SCHEMAS SELECT SHOW TABLE TABLES TAG TAGS
          TRUNCATE UNION UPDATE USE VACUUM VALUES VIEW VIEWS WHERE WITH"""
              .split("\\s"));

  private final ToolSession session;

  Completions(ToolSession session) {
    this.session = session;
  }

  private static Pattern after(String words) {
    return Pattern.compile(
        "\\b(" + words.replace(" ", "\\s+") + ")\\s+$", Pattern.CASE_INSENSITIVE);
  }

  /** Where the word at the cursor starts. The name of a ref may hold a hyphen or a slash. */
  static int wordStart(String line, int cursor) {
    int start = cursor;
    while (start > 0 && " \t\n(),;=<>+*'|".indexOf(line.charAt(start - 1)) < 0) {
      start--;
    }
    return start;
  }

  /**
   * The completion candidates at the cursor. The caller filters them by the letters typed so far.
   */
  List<String> at(String line, int cursor) {
    int start = wordStart(line, cursor);
    String before = line.substring(0, start);
    String word = line.substring(start, cursor);
    try {
      if (BEFORE_REF.matcher(before).find()) {
        return refs("Branch", "Tag");
      } else if (BEFORE_BRANCH.matcher(before).find()) {
        return refs("Branch");
      } else if (BEFORE_TAG.matcher(before).find()) {
        return refs("Tag");
      } else if (BEFORE_TABLE.matcher(before).find()) {
        return tables(word.contains("."));
      }
      String qualifier = word.substring(0, word.lastIndexOf('.') + 1);
      return Stream.concat(
              columns(line).map(column -> qualifier + column),
              qualifier.isEmpty() ? keywords(word) : Stream.of())
          .toList();
    } catch (AnabranchException e) {
      // Running the statement will say what is wrong with the warehouse.
      return List.of();
    }
  }

  private static Stream<String> keywords(String word) {
    boolean lower = !word.isEmpty() && Character.isLowerCase(word.charAt(0));
    return KEYWORDS.stream().map(keyword -> lower ? keyword.toLowerCase(Locale.ROOT) : keyword);
  }

  private List<String> refs(String... types) {
    return pairs("SELECT type, refName FROM sys.refs").stream()
        .filter(ref -> Arrays.asList(types).contains(ref.owner()))
        .map(ref -> BARE_REF.matcher(ref.name()).matches() ? ref.name() : Names.quote(ref.name()))
        .toList();
  }

  private List<String> tables(boolean qualified) {
    String current = session.session().schema();
    return pairs("SELECT table_schema, table_name FROM information_schema.tables").stream()
        .map(
            table ->
                (!qualified && Names.same(table.owner(), current)
                        ? ""
                        : Parser.quoteIfNeeded(table.owner()) + ".")
                    + Parser.quoteIfNeeded(table.name()))
        .toList();
  }

  /** The columns of the tables that the line names. */
  private Stream<String> columns(String line) {
    Set<String> named =
        Set.copyOf(
            NAME.matcher(line)
                .results()
                .map(MatchResult::group)
                .map(name -> Names.fold(name.replace("\"", "")))
                .toList());
    return pairs("SELECT table_schema, table_name FROM information_schema.tables").stream()
        .filter(table -> named.contains(Names.fold(table.name())))
        .flatMap(
            table ->
                pairs(
                    "SELECT table_name, column_name FROM information_schema.columns"
                        + " WHERE table_schema = ? AND table_name = ?",
                    table.owner(),
                    table.name())
                    .stream())
        .map(column -> Parser.quoteIfNeeded(column.name()))
        .distinct();
  }

  private record Named(String owner, String name) {}

  private List<Named> pairs(String sql, Object... parameters) {
    List<Named> found = new ArrayList<>();
    try (ResultRows rows = session.query(sql, new Cancellation(PATIENCE), parameters)) {
      while (rows.next()) {
        String name = requireNonNull(rows.text(1));
        if (name.chars().noneMatch(Character::isISOControl)) {
          found.add(new Named(requireNonNull(rows.text(0)), name));
        }
      }
    }
    return found;
  }
}
