package dev.anabranch.compiler.testing;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes random queries that have one right answer and raise no error. Every table and subquery has
 * the same columns: the numbers {@code a} and {@code b}, and the text {@code s}.
 */
public final class QueryGenerator {
  private static final List<String> TABLES = List.of("t0", "t1", "t2", "t3");
  private static final int[] TABLE_ROWS = {0, 1, 6, 9};

  private final Random random;
  private final List<String> commonTables = new ArrayList<>();
  private int aliases;

  /** The numbers and texts that an expression may read, and how deep its subqueries may go. */
  private record Sight(List<String> numbers, List<String> texts, int depth) {
    Sight with(String alias) {
      return new Sight(plus(numbers, alias + ".a", alias + ".b"), plus(texts, alias + ".s"), depth);
    }

    Sight and(Sight other) {
      return new Sight(
          Stream.concat(numbers.stream(), other.numbers.stream()).toList(),
          Stream.concat(texts.stream(), other.texts.stream()).toList(),
          depth);
    }

    Sight deeper() {
      return new Sight(numbers, texts, depth - 1);
    }

    Sight flat() {
      return new Sight(numbers, texts, 0);
    }

    Sight blind() {
      return new Sight(List.of(), List.of(), depth);
    }

    private static List<String> plus(List<String> list, String... more) {
      return Stream.concat(list.stream(), Stream.of(more)).toList();
    }
  }

  /** A {@code FROM} clause and its own columns. */
  private record From(String sql, Sight own) {}

  public QueryGenerator(long seed) {
    random = new Random(seed);
  }

  /** A {@code CREATE TABLE AS} for each table. */
  public List<String> tables() {
    List<String> statements = new ArrayList<>();
    for (int i = 0; i < TABLES.size(); i++) {
      String rows =
          TABLE_ROWS[i] == 0
              ? "(0, 0, '')"
              : repeat(
                  TABLE_ROWS[i],
                  () -> "(%s, %s, %s)".formatted(storedNumber(), storedNumber(), storedText()));
      statements.add(
          "CREATE TABLE %s AS SELECT %s FROM (VALUES %s) AS v(a, b, s) LIMIT %d"
              .formatted(TABLES.get(i), items("a", "b", "s"), rows, TABLE_ROWS[i]));
    }
    return statements;
  }

  private String storedNumber() {
    return pick("NULL", "NULL", "0", "1", "1", "2", "2", "3", "-1", "2147483647", "-2147483648");
  }

  private String storedText() {
    return pick("NULL", "''", "'a'", "'a'", "'A'", "'ab'", "'é'", "'a text past twelve bytes'");
  }

  public String query() {
    aliases = 0;
    commonTables.clear();
    Sight top = new Sight(List.of(), List.of(), 1 + random.nextInt(2));
    if (!chance(5)) {
      return query(top);
    }
    String definition = query(top.deeper());
    commonTables.addAll(List.of("w", "w", "w"));
    return "WITH w AS (" + definition + ") " + query(top);
  }

  private String query(Sight outer) {
    String rows =
        chance(6)
            ? "(%s) %s (%s)"
                .formatted(
                    select(outer),
                    pick("UNION", "INTERSECT", "EXCEPT") + pick("", " ALL"),
                    select(outer))
            : select(outer);
    return chance(7)
        ? rows
            + " ORDER BY %s, %s, %s LIMIT %d OFFSET %d"
                .formatted(
                    direction("1"),
                    direction("3"),
                    direction("2"),
                    random.nextInt(4),
                    random.nextInt(2))
        : rows;
  }

  private String direction(String key) {
    return key + pick("", " DESC") + pick(" NULLS FIRST", " NULLS LAST");
  }

  private String select(Sight outer) {
    From from = from(outer);
    Sight rows = from.own().and(outer);
    String source = " FROM " + from.sql() + (chance(3) ? "" : " WHERE " + condition(rows, 2));
    String start = chance(6) ? "SELECT DISTINCT " : "SELECT ";
    return switch (random.nextInt(6)) {
      case 0, 1 -> grouped(start, source, from.own(), outer);
      case 2 -> start + items(number(rows, 1), window(from.own().flat()), text(rows, 1)) + source;
      default -> start + items(number(rows, 2), number(rows, 1), text(rows, 1)) + source;
    };
  }

  private static String items(String a, String b, String s) {
    return "CAST(%s AS BIGINT) AS a, CAST(%s AS BIGINT) AS b, CAST(%s AS VARCHAR) AS s"
        .formatted(a, b, s);
  }

  private String grouped(String start, String source, Sight own, Sight outer) {
    String number = pick(own.numbers());
    String text = pick(own.texts());
    String keys = number + ", " + text;
    String groupBy =
        chance(3)
            ? ""
            : " GROUP BY " + pick(keys, keys, "ROLLUP (" + keys + ")", "CUBE (" + keys + ")");
    Sight groups =
        groupBy.isEmpty()
            ? outer
            : new Sight(List.of(number), List.of(text), outer.depth()).and(outer);
    String having = chance(3) ? " HAVING " + aggregate(own) + comparison() + number(groups, 1) : "";
    return start
        + items(number(groups, 1), aggregate(own), groupBy.isEmpty() ? "min(" + text + ")" : text)
        + source
        + groupBy
        + having;
  }

  private String aggregate(Sight own) {
    String argument =
        pick("", "", "DISTINCT ") + pick(own.numbers()) + (chance(3) ? " + " + number(own, 1) : "");
    String call =
        chance(4) ? "count(*)" : pick("count", "sum", "min", "max") + "(" + argument + ")";
    return chance(5) ? call + " FILTER (WHERE " + condition(own.flat(), 0) + ")" : call;
  }

  /** Only functions and frames that give peers one result, since their order is open. */
  private String window(Sight own) {
    String partition = chance(2) ? "PARTITION BY " + pick(own.texts()) : "";
    String window = partition + " ORDER BY " + direction(pick(own.numbers()));
    if (chance(3)) {
      return pick("rank", "dense_rank") + "() OVER (" + window + ")";
    }
    String frame =
        " %s BETWEEN %s AND %s%s"
            .formatted(
                pick("RANGE", "GROUPS"),
                pick("UNBOUNDED PRECEDING", "1 PRECEDING", "CURRENT ROW"),
                pick("CURRENT ROW", "2 FOLLOWING", "UNBOUNDED FOLLOWING"),
                pick("", "", " EXCLUDE GROUP", " EXCLUDE TIES", " EXCLUDE CURRENT ROW"));
    return "%s(%s) OVER (%s)"
        .formatted(
            pick("count", "sum", "min", "max"),
            pick(own.numbers()),
            pick(partition, window, window + frame));
  }

  private From from(Sight outer) {
    String first = "r" + aliases++;
    StringBuilder sql = new StringBuilder(item(outer) + " " + first);
    Sight own = outer.blind().with(first);
    for (int joins = random.nextInt(outer.depth() + 2); joins > 0; joins--) {
      String alias = "r" + aliases++;
      Sight right = outer.blind().with(alias);
      if (outer.depth() > 0 && chance(6)) {
        sql.append(
            " %s LATERAL (%s) %s ON true"
                .formatted(pick("JOIN", "LEFT JOIN"), query(own.and(outer).deeper()), alias));
      } else {
        String kind = pick("INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL");
        Sight both = kind.equals("INNER") ? own.and(right).and(outer) : own.and(right).flat();
        String key =
            pick(own.numbers())
                + pick(" = ", " = ", " = ", " < ", " IS NOT DISTINCT FROM ")
                + pick(right.numbers());
        String on = chance(2) ? key : key + pick(" AND ", " AND ", " OR ") + condition(both, 0);
        sql.append(" %s JOIN %s %s ON %s".formatted(kind, item(outer.blind()), alias, on));
      }
      own = own.and(right);
    }
    return new From(sql.toString(), own);
  }

  private String item(Sight outer) {
    if (outer.depth() > 0 && chance(5)) {
      return "(" + query(outer.deeper()) + ")";
    }
    return pick(
        Stream.of(TABLES, TABLES.subList(2, 4), commonTables).flatMap(List::stream).toList());
  }

  private String number(Sight sight, int size) {
    return switch (size <= 0 ? 0 : random.nextInt(10)) {
      case 1 -> "(" + number(sight, size - 1) + pick(" + ", " - ") + number(sight, size - 1) + ")";
      case 2 -> "(" + number(sight, size - 1) + pick(" * 2", " / 2", " % 3") + ")";
      case 3 -> "coalesce(" + repeat(2, () -> number(sight, size - 1)) + ")";
      case 4 ->
          "CASE WHEN %s THEN %s ELSE %s END"
              .formatted(condition(sight, size - 1), number(sight, size), number(sight, size - 1));
      case 5, 6 ->
          sight.depth() <= 0 ? "nullif(" + number(sight, 0) + ", 1)" : scalar(sight.deeper());
      default ->
          sight.numbers().isEmpty() || chance(6)
              ? "CAST(" + storedNumber() + " AS BIGINT)"
              : pick(sight.numbers());
    };
  }

  private String scalar(Sight outer) {
    From from = from(outer);
    String source = " FROM " + from.sql() + " WHERE " + correlation(from.own(), outer);
    return chance(4)
        ? "(SELECT "
            + number(from.own().and(outer), 1)
            + source
            + " ORDER BY "
            + direction("1")
            + " LIMIT 1)"
        : "(SELECT CAST(" + aggregate(from.own()) + " AS BIGINT)" + source + ")";
  }

  private String correlation(Sight own, Sight outer) {
    String link = pick(own.numbers()) + (chance(3) ? comparison() : " = ") + number(outer, 0);
    return chance(2) ? link : link + pick(" AND ", " OR ") + condition(own.and(outer), 1);
  }

  private String text(Sight sight, int size) {
    return switch (size <= 0 ? 0 : random.nextInt(6)) {
      case 1 -> "(" + text(sight, 0) + " || " + text(sight, 0) + ")";
      case 2 -> "coalesce(" + repeat(2, () -> text(sight, 0)) + ")";
      default ->
          sight.texts().isEmpty() || chance(5)
              ? "CAST(" + storedText() + " AS VARCHAR)"
              : pick(sight.texts());
    };
  }

  private String condition(Sight sight, int size) {
    String value = number(sight, size - 1);
    int kind = random.nextInt(size > 0 ? 14 : 9);
    return "("
        + switch (sight.depth() <= 0 && kind >= 6 && kind <= 8 ? 0 : kind) {
          case 1 -> value + pick(" IS NULL", " IS NOT NULL");
          case 2 -> value + pick(" IN (", " NOT IN (") + repeat(3, this::storedNumber) + ")";
          case 3 ->
              value
                  + pick("", " NOT")
                  + " BETWEEN "
                  + number(sight, 0)
                  + " AND "
                  + number(sight, 0);
          case 4 -> text(sight, 1) + comparison() + text(sight, 0);
          case 5 -> value + pick(" IS", " IS NOT") + " DISTINCT FROM " + number(sight, 0);
          case 6 -> pick("EXISTS (", "NOT EXISTS (") + column(sight.deeper()) + ")";
          case 7 -> value + pick(" IN (", " NOT IN (") + column(sight.deeper()) + ")";
          case 8 -> value + comparison() + pick("ANY (", "ALL (") + column(sight.deeper()) + ")";
          case 9, 10, 11 ->
              condition(sight, size - 1) + pick(" AND ", " OR ") + condition(sight, size - 1);
          case 12 -> "NOT " + condition(sight, size - 1);
          case 13 -> condition(sight, size - 1) + pick(" IS TRUE", " IS NOT FALSE", " IS NULL");
          default -> value + comparison() + number(sight, size - 1);
        }
        + ")";
  }

  private String column(Sight outer) {
    if (chance(3)) {
      return "SELECT " + pick("a", "b") + " FROM (" + query(outer) + ") r" + aliases++;
    }
    From from = from(outer);
    return "SELECT "
        + number(from.own(), 1)
        + " FROM "
        + from.sql()
        + (chance(4) ? "" : " WHERE " + correlation(from.own(), outer));
  }

  private String comparison() {
    return pick(" = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  private static String repeat(int count, Supplier<String> part) {
    return IntStream.range(0, count).mapToObj(i -> part.get()).collect(joining(", "));
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
