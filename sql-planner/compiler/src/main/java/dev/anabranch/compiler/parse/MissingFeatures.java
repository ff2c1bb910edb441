package dev.anabranch.compiler.parse;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognizes SQL of other systems at the place where parsing failed, so that it is refused by name
 * and not as a slip. What the grammar accepts never comes here.
 */
final class MissingFeatures implements GrammarConstants {
  private static final int TOKENS_AROUND = 10;

  private static final String OBJECTS =
      "ACCESS METHOD|AGGREGATE|CAST|CATALOG|COLLATION|CONVERSION|EVENT TRIGGER"
          + "|(?:DYNAMIC|EXTERNAL|FOREIGN|TRANSIENT|VIRTUAL) TABLE|FILE FORMAT|FOREIGN DATA WRAPPER|FUNCTION|GROUP|LANGUAGE|MACRO"
          + "|(?:RECURSIVE|SECURE) VIEW|OPERATOR|OWNED|POLICY|PROCEDURE|PUBLICATION|ROLE|ROUTINE|RULE|SECRET|SERVER"
          + "|STAGE|STATISTICS|STREAM|SUBSCRIPTION|SYNONYM|TABLESPACE|TASK|TEXT SEARCH|TRIGGER|USER|WAREHOUSE";

  /** A pattern over tokens in upper case, where {@code ;} is the statement's start. */
  private record Feature(Pattern pattern, String name, String advice) {}

  private static final List<Feature> FEATURES =
      List.of(
          feature(
              "; (ABORT|END|ATTACH|CACHE|CHECKPOINT|CLOSE|CLUSTER|DECLARE|DETACH|DISCARD|DO|EXPORT|FETCH|IMPORT|INSTALL|LISTEN|LOAD|MOVE|MSCK"
                  + "|NOTIFY|PRAGMA|PUT|REASSIGN|RESTORE|SECURITY LABEL|UNCACHE|UNDROP|UNLISTEN|UNLOAD|UPSERT|REPLACE INTO)",
              "$1",
              ""),
          feature(
              "; (CREATE|ALTER|DROP)(?: OR REPLACE)?(?: TEMP| TEMPORARY)? (" + OBJECTS + ")",
              "$1 $2",
              ""),
          feature(
              "; ALTER (DATABASE|NAMESPACE|SCHEMA|SESSION|SYSTEM|DEFAULT PRIVILEGES)",
              "ALTER $1",
              ""),
          feature(
              "; CREATE (DATABASE|NAMESPACE|SCHEMA)(?: IF NOT EXISTS)? \\S+ (WITH|AUTHORIZATION|COMMENT|ENCODING|LOCATION|OWNER|TEMPLATE)",
              "CREATE $1 ... $2",
              ""),
          feature("; REFRESH TABLE", "REFRESH TABLE", ""),
          feature("; SHOW (INDEX|INDEXES|PARTITIONS|STATS|TBLPROPERTIES) \\S+", "SHOW $1", ""),
          feature(
              "; SHOW (TABLES|VIEWS|SCHEMAS|DATABASES)(?: (?:IN|FROM) \\S+)? I?LIKE",
              "SHOW $1 LIKE",
              " Query information_schema."),
          feature(
              "; DESC(?:RIBE)?(?: TABLE)? (EXTENDED|FORMATTED|HISTORY|DETAIL|FUNCTION|SCHEMA|DATABASE) \\S+",
              "DESCRIBE $1",
              ""),
          feature(
              "; EXPLAIN(?: ANALYZE)? (?:\\( )?(VERBOSE|FORMAT|FORMATTED|EXTENDED|COSTS|BUFFERS|TYPE|ANALYZE(?= [,)]))",
              "The option $1 of EXPLAIN",
              " Write EXPLAIN or EXPLAIN ANALYZE."),
          feature(
              "; VACUUM(?! CATALOG| CAT)(?: \\S+)?",
              "VACUUM of a table",
              " There are VACUUM CATALOG and OPTIMIZE TABLE."),
          feature(
              "; COPY (?!INTO)(?:\\(|\\S+(?: \\. \\S+)* (?:\\(|FROM|TO))",
              "This form of COPY",
              " Use COPY INTO."),
          feature("LATERAL VIEW(?: \\S+)?", "LATERAL VIEW", " Use CROSS JOIN UNNEST(...)."),
          feature("(CONNECT BY|START WITH)", "$1", " Use WITH RECURSIVE."),
          feature("(DISTRIBUTE|CLUSTER|SORT) BY", "$1 BY", ""),
          feature("SELECT(?: DISTINCT)? TOP \\d+", "SELECT TOP", " Use LIMIT."),
          feature("(?:LIMIT|FIRST|NEXT) \\S+ PERCENT", "A limit in percent", ""),
          feature(
              "USING SAMPLE|SAMPLE(?: BERNOULLI| SYSTEM| ROW| BLOCK)? \\( [\\d.]+",
              "SAMPLE",
              " Use TABLESAMPLE (10 PERCENT)."),
          feature(
              "TABLESAMPLE (?:\\( )?(BUCKET|RESERVOIR|SYSTEM_ROWS|SYSTEM_TIME)(?: \\S+)?",
              "TABLESAMPLE $1",
              " Use TABLESAMPLE (10 ROWS)."),
          feature(
              "(?:RIGHT |FULL )?(?:SEMI|ANTI) JOIN",
              "This form of SEMI or ANTI JOIN",
              " Use LEFT SEMI JOIN or LEFT ANTI JOIN."),
          feature(
              "(ARRAY|POSITIONAL|ASOF RIGHT|ASOF FULL|RIGHT ASOF|FULL ASOF|NATURAL ASOF)(?: OUTER)? JOIN",
              "$1 JOIN",
              ""),
          feature("WITH (ROLLUP|CUBE)", "WITH $1", " Use GROUP BY $1 (...)."),
          feature("MATCH_RECOGNIZE", "MATCH_RECOGNIZE", ""),
          feature("SEARCH (DEPTH|BREADTH) FIRST", "SEARCH $1 FIRST", ""),
          feature("\\) CYCLE", "CYCLE", ""),
          feature("ROWS FROM \\(", "ROWS FROM", ""),
          feature(
              "(?:UNION|INTERSECT|EXCEPT)(?: ALL)? CORRESPONDING",
              "CORRESPONDING",
              " There is UNION BY NAME."),
          feature(
              "FOR SYSTEM_TIME (ALL|BETWEEN|FROM|CONTAINED)",
              "FOR SYSTEM_TIME $1",
              " There is FOR SYSTEM_TIME AS OF."),
          feature(
              "(AT|BEFORE|CHANGES) \\( \\S+ =>",
              "$1 (... => ...)",
              " Use FOR TIMESTAMP AS OF or FOR VERSION AS OF."),
          feature("\\* (RENAME|ILIKE)", "* $1", ""),
          feature("(REGEXP|GLOB) '", "The operator $1", " Use ~ or LIKE."),
          feature("DIV [\\w(]+", "The operator DIV", " Use div(a, b)."),
          feature("= =", "The operator ==", " Use =."),
          feature("OPERATOR \\(", "OPERATOR(...)", " Write the operator alone."),
          feature("VARIADIC \\S+", "VARIADIC", ""),
          feature(
              "(?:FROM|JOIN) VALUES",
              "VALUES in FROM without parentheses",
              " Write FROM (VALUES ...)."),
          feature("(?:FROM|JOIN) \\S+(?: \\S+)? WITH \\(", "A table hint", ""),
          feature("WITH OFFSET", "WITH OFFSET", " Use WITH ORDINALITY, which counts from 1."),
          feature("STRUCT \\( \\S+ AS", "STRUCT(... AS name)", " Use named_struct('a', 1)."),
          feature("USING \\( [^()]* \\) AS", "An alias after USING", ""),
          feature("SUBSTRING \\( \\S+ SIMILAR '", "SUBSTRING ... SIMILAR", " Use regexp_extract."),
          feature(
              "(?<=(?:SELECT|WHERE|,) )\\w+ : \\w+", "A path after a colon", " Use j -> 'key'."),
          feature(
              "(ZORDER BY|ORDER SIBLINGS BY|COLLATION FOR|FOR XML|FOR JSON|FOR UPDATE WAIT|WITH FUNCTION(?= \\S+ \\())(?: \\S+)?",
              "$1",
              ""),
          feature("(UNIQUE(?= \\( SELECT)|MULTISET)", "$1 in a query", ""),
          feature("(?<=(?:SELECT|,) )ANY \\(", "The aggregate ANY", " Use bool_or."),
          feature("LIMIT \\d+ BY", "LIMIT ... BY", " Use QUALIFY row_number() OVER (...)."),
          feature("\\* EXCLUDE [^(]\\S*", "EXCLUDE without parentheses", " Write * EXCLUDE (a)."),
          feature(
              "\\* (?:EXCLUDE|EXCEPT) \\( [^()]* \\) REPLACE",
              "REPLACE after EXCLUDE",
              " Use a subquery."),
          feature("AS \\S+ FORMAT '", "FORMAT in a cast", " Use to_date, to_timestamp or to_char."),
          feature(
              "CONVERT \\( \\S+ USING", "CONVERT ... USING", " Use convert_to or convert_from."),
          feature("\\( \\+ \\)", "The outer join operator (+)", " Use LEFT JOIN."),
          feature(
              "\\) \\. \\*",
              "A star after parentheses",
              " Name the value in a subquery, and write name.*."),
          feature("\\| >", "The pipe operator |>", ""),
          feature(
              "; CREATE TABLE \\S+ (?:SHALLOW |DEEP )?CLONE",
              "CLONE",
              " CREATE BRANCH copies every table at no cost."),
          feature("; SHOW CREATE (SCHEMA|DATABASE|FUNCTION)", "SHOW CREATE $1", ""),
          feature("; USE (CATALOG|ROLE|WAREHOUSE) \\S+", "USE $1", ""),
          feature(
              "; DESC(?:RIBE)? \\S+ \\(",
              "DESCRIBE of a function's rows",
              " Write DESCRIBE SELECT * FROM ..."),
          feature("\\) FROM (FIRST|LAST)(?: \\S+)?", "FROM $1", ""),
          feature("KEEP \\( DENSE_RANK", "KEEP (DENSE_RANK ...)", " Use min_by or max_by."),
          feature("ON OVERFLOW", "ON OVERFLOW", ""),
          feature("SEPARATOR '", "SEPARATOR", " Give it as the second argument."),
          feature("(JSON_TABLE|XMLTABLE) \\(.*", "$1", ""),
          feature(
              "(JSON_(?:VALUE|QUERY|EXISTS|OBJECT|ARRAY|OBJECTAGG|ARRAYAGG)) \\(.* (RETURNING|PASSING|WRAPPER|ON ERROR|ON EMPTY|ON NULL|VALUE|:)",
              "$2 in $1",
              ""),
          feature("IS(?: NOT)? (NORMALIZED|DOCUMENT|OF)", "IS $1", ""),
          feature("LAMBDA \\S+ [:,]", "LAMBDA", " Write x -> x + 1."),
          feature("\\{ \\S+ :", "A struct in braces", " Use named_struct('a', 1)."),
          feature("\\S+ FOR \\S+ IN(?= [^(])", "A list comprehension", " Use transform or filter."),
          feature("AT LOCAL", "AT LOCAL", " Cast to TIMESTAMP."),
          feature("USING [<>]", "ORDER BY ... USING", " Use ASC or DESC."),
          feature("; FROM .*SELECT", "SELECT after FROM", " Put SELECT first."));

  private MissingFeatures() {}

  private static Feature feature(String pattern, String name, String advice) {
    return new Feature(Pattern.compile("(?<!\\S)(?:" + pattern + ")(?!\\S)"), name, advice);
  }

  /** The refusal, if one of the features covers the token at which parsing failed. */
  static Optional<AnabranchException> at(int line, int column, String sql) {
    Deque<String> before = new ArrayDeque<>(List.of(";"));
    List<String> after = new ArrayList<>();
    Lexer lexer = new Lexer(sql);
    try {
      for (Token token = lexer.getNextToken();
          token.kind != EOF && after.size() < TOKENS_AROUND;
          token = lexer.getNextToken()) {
        String word =
            token.image.endsWith("'")
                ? "'"
                : token.image.toUpperCase(Locale.ROOT).replaceAll("\\s", "_");
        if (!after.isEmpty() || (token.beginLine == line && token.beginColumn == column)) {
          after.add(word);
        } else {
          before.add(word);
          if (before.size() > TOKENS_AROUND) {
            before.remove();
          }
        }
      }
    } catch (Lexer.UnreadableText | AnabranchException unreadable) {
      // The tokens so far may be enough.
      return find(String.join(" ", before), String.join(" ", after));
    }
    return find(String.join(" ", before), String.join(" ", after));
  }

  private static Optional<AnabranchException> find(String before, String after) {
    for (Feature feature : FEATURES) {
      Matcher match = feature.pattern().matcher(before + " " + after);
      while (match.find()) {
        if (match.start() <= before.length() + 1
            && match.end() >= before.length() + (after.isEmpty() ? 0 : 1)) {
          String message = feature.name() + " is not supported." + feature.advice();
          for (int group = 1; group <= match.groupCount(); group++) {
            message = message.replace("$" + group, match.group(group));
          }
          return Optional.of(SqlState.NOT_SUPPORTED.error("%s", message));
        }
      }
    }
    return Optional.empty();
  }
}
