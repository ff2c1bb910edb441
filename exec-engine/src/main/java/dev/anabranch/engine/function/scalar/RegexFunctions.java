package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Row;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions on regular expressions, in the syntax of {@link Pattern}. */
public final class RegexFunctions {
  private static final String WORD = "\\p{IsAlnum}_";
  private static final String WORD_START = "(?<![" + WORD + "])(?=[" + WORD + "])";
  private static final String WORD_END = "(?<=[" + WORD + "])(?![" + WORD + "])";

  private RegexFunctions() {}

  public static Family family() {
    Family family = new Family("Regular expressions");
    family
        .scalar(
            "regexp_like,~",
            "Whether the pattern matches somewhere. Flags: `i` ignores case, `n` is multiline mode.")
        .shows("regexp_like('Heron', '^h', 'i')", "true")
        .row(
            "varchar, varchar, varchar? -> boolean",
            guarded(row -> matcher(row, row.string(2, "")).find()));
    family
        .scalar("~*", "Whether the pattern matches somewhere, without regard to case.")
        .shows("'Heron' ~* '^h'", "true")
        .row("varchar, varchar -> boolean", guarded(row -> matcher(row, "i").find()));
    family
        .scalar("similar to", "Whether the whole text matches a SQL regular expression.")
        .shows("'abc' SIMILAR TO '%(b|d)_'", "true")
        .row(
            "varchar, varchar, varchar? -> boolean",
            guarded(
                row ->
                    matcher(row, fromSimilar(row.string(1), row.string(2, "\\")), "").matches()));
    family
        .scalar(
            "regexp_replace",
            "Replaces the first match, or all with the flag `g`. `\\1` is a group and `\\&` the match.")
        .shows("regexp_replace('a1b2', '(\\d)', '<\\1>', 'g')", "a<1>b<2>")
        .row("varchar, varchar, varchar?, varchar? -> varchar", guarded(RegexFunctions::replace));
    family
        .scalar(
            "regexp_extract,regexp_substr",
            "The first match, or one of its groups; null if there is none.")
        .shows("regexp_extract('a12', '([a-z])(\\d+)', 2)", "12")
        .row(
            "varchar, varchar, bigint? -> varchar",
            guarded(
                row ->
                    matches(row, 1).stream()
                        .findFirst()
                        .flatMap(match -> Optional.ofNullable(group(match, row.integer(2, 0))))
                        .orElse(null)));
    family
        .scalar("regexp_extract_all", "Every match, or one group of each.")
        .shows("array_join(regexp_extract_all('a1b22', '\\d+'), '+')", "1+22")
        .row(
            "varchar, varchar, bigint? -> array<varchar>",
            guarded(
                row ->
                    matches(row, Long.MAX_VALUE).stream()
                        .map(match -> group(match, row.integer(2, 0)))
                        .toList()));
    family
        .scalar("regexp_match", "The groups of the first match, or the match if it has none.")
        .shows("regexp_match('a12', '([a-z])(\\d+)')[1]", "a")
        .row(
            "varchar, varchar, varchar? -> array<varchar>",
            guarded(row -> groups(row).findFirst().orElse(null)));
    family
        .scalar("regexp_count", "The number of matches.")
        .shows("regexp_count('a1b22', '\\d')", "3")
        .row("varchar, varchar -> bigint", guarded(row -> matcher(row, "").results().count()));
    family
        .scalar("regexp_split,regexp_split_to_array", "The parts between matches.")
        .shows("regexp_split('a  b', '\\s+')[2]", "b")
        .row("varchar, varchar, varchar? -> array<varchar>", guarded(RegexFunctions::split));
    family
        .scalar("regexp_split_to_table", "A row for each part between matches.")
        .shows("regexp_split_to_table('a  b', '\\s+')", "a")
        .asRows()
        .row("varchar, varchar, varchar? -> array<varchar>", guarded(RegexFunctions::split));
    family
        .scalar(
            "regexp_matches",
            "A row with the groups of the first match, or of each with the flag `g`.")
        .shows("regexp_matches('a1', '(.)(.)')", "[a, 1]")
        .asRows()
        .row(
            "varchar, varchar, varchar? -> array<array<varchar>>",
            guarded(
                row ->
                    groups(row)
                        .limit(row.string(2, "").contains("g") ? Long.MAX_VALUE : 1)
                        .toList()));
    family
        .scalar("regexp_instr,regexp_position", "Where the first match starts, or 0.")
        .shows("regexp_instr('ab1', '\\d')", "3")
        .row(
            "varchar, varchar -> int",
            guarded(
                row ->
                    matches(row, 1).stream()
                        .mapToInt(match -> row.string(0).codePointCount(0, match.start()) + 1)
                        .sum()));
    return family;
  }

  /** Java's matcher recurses once for each repeat of a group. */
  private static Function<Row, @Nullable Object> guarded(Function<Row, @Nullable Object> body) {
    return row -> {
      try {
        return body.apply(row);
      } catch (StackOverflowError e) {
        throw SqlState.TOO_COMPLEX.error(
            "The pattern '%s' repeats a group too often on this text. Repeat a character class instead.",
            Failures.shorten(row.string(1)));
      }
    };
  }

  static @Nullable Object firstGroupOrMatch(Row arguments) {
    return guarded(
            row ->
                matches(row, 1).stream()
                    .findFirst()
                    .map(match -> match.group(Math.min(1, match.groupCount())))
                    .orElse(null))
        .apply(arguments);
  }

  private static Matcher matcher(Row row, String flags) {
    return matcher(row, row.string(1), flags);
  }

  private static Matcher matcher(Row row, String regex, String flags) {
    return row.prepared(flags + "/" + regex, Pattern.class, key -> compile(regex, flags))
        .matcher(new Watched(row));
  }

  private static Pattern compile(String regex, String flags) {
    int options = Pattern.UNICODE_CASE | Pattern.DOTALL | Pattern.UNIX_LINES;
    for (int i = 0; i < flags.length(); i++) {
      char flag = flags.charAt(i);
      options =
          switch (flag) {
            case 'i' -> options | Pattern.CASE_INSENSITIVE;
            case 'c' -> options & ~Pattern.CASE_INSENSITIVE;
            case 'n', 'm' -> (options | Pattern.MULTILINE) & ~Pattern.DOTALL;
            case 'x' -> options | Pattern.COMMENTS;
            case 'q' -> options | Pattern.LITERAL;
            case 'g', 's' -> options;
            default ->
                throw SqlState.INVALID_ARGUMENT.error(
                    "'%s' is not a flag of a pattern. Use i, c, n, q, x or g.", flag);
          };
    }
    try {
      return Pattern.compile(
          (options & Pattern.LITERAL) != 0
              ? regex
              : withPosixClasses(withAnchors(regex, (options & Pattern.MULTILINE) != 0)),
          options);
    } catch (PatternSyntaxException e) {
      throw SqlState.INVALID_REGEX.error(
          e, "'%s' is not a regular expression: %s.", Failures.shorten(regex), e.getDescription());
    }
  }

  /**
   * Rewrites a pattern to PostgreSQL's meaning of word boundaries, {@code \w} (any script) and
   * {@code $} (which does not match before a final line end).
   */
  private static String withAnchors(String regex, boolean byLines) {
    StringBuilder result = new StringBuilder();
    int brackets = 0;
    for (int i = 0; i < regex.length(); i++) {
      char next = regex.charAt(i);
      if (next == '\\' && i + 1 < regex.length()) {
        result.append(escape(regex.charAt(++i)));
      } else {
        brackets = Math.max(0, brackets + (next == '[' ? 1 : next == ']' ? -1 : 0));
        result.append(next == '$' && brackets == 0 && !byLines ? "\\z" : String.valueOf(next));
      }
    }
    return result.toString();
  }

  private static String escape(char code) {
    return switch (code) {
      case 'w' -> "[" + WORD + "]";
      case 'W' -> "[^" + WORD + "]";
      case 'm' -> WORD_START;
      case 'M' -> WORD_END;
      case 'y' -> "(?:" + WORD_START + "|" + WORD_END + ")";
      default -> "\\" + code;
    };
  }

  /** Java would read {@code [[:digit:]]} as a set of letters, and silently match other text. */
  private static String withPosixClasses(String regex) {
    String result = regex.replace("[:word:]", WORD);
    for (String name : List.of("Alpha", "Alnum", "Lower", "Upper")) {
      result =
          result.replace(
              "[:" + Names.fold(name) + ":]",
              "\\p{Is" + (name.equals("Alpha") ? "Alphabetic" : name) + "}");
    }
    for (String name :
        List.of("Digit", "Space", "Punct", "XDigit", "Blank", "Cntrl", "Graph", "Print", "ASCII")) {
      result = result.replace("[:" + Names.fold(name) + ":]", "\\p{" + name + "}");
    }
    return result;
  }

  private static String fromSimilar(String pattern, String escape) {
    StringBuilder regex = new StringBuilder();
    int brackets = 0;
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      if (escape.equals(String.valueOf(next)) && i + 1 < pattern.length()) {
        regex.append('\\').append(pattern.charAt(++i));
      } else if (brackets > 0 || next == '[') {
        brackets += next == '[' ? 1 : next == ']' ? -1 : 0;
        regex.append(next);
      } else {
        regex.append(
            next == '%'
                ? ".*"
                : next == '_'
                    ? "."
                    : ".^$\\".indexOf(next) >= 0 ? "\\" + next : String.valueOf(next));
      }
    }
    return regex.toString();
  }

  private static List<MatchResult> matches(Row row, long most) {
    return matcher(row, "").results().limit(most).toList();
  }

  private static @Nullable String group(MatchResult match, long group) {
    if (group < 0 || group > match.groupCount()) {
      throw SqlState.INVALID_ARGUMENT.error("The pattern has no group %d.", group);
    }
    return match.group((int) group);
  }

  private static Stream<List<String>> groups(Row row) {
    return matcher(row, row.string(2, ""))
        .results()
        .map(
            match ->
                IntStream.rangeClosed(Math.min(1, match.groupCount()), match.groupCount())
                    .mapToObj(match::group)
                    .toList());
  }

  /** An empty match does not split at either end of the text, or right after another match. */
  private static List<String> split(Row row) {
    String text = row.string(0);
    List<String> parts = new ArrayList<>();
    int from = 0;
    for (Matcher match = matcher(row, row.string(2, "")); match.find(); ) {
      if (match.end() > from && match.start() < text.length()) {
        parts.add(text.substring(from, match.start()));
        from = match.end();
      }
    }
    parts.add(text.substring(from));
    return parts;
  }

  private static String replace(Row row) {
    String text = row.string(0);
    String replacement = row.string(2, "");
    String flags = row.string(3, "");
    Matcher match = matcher(row, flags);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (boolean again = true; again && match.find(); again = flags.contains("g")) {
      result.append(text, copied, match.start());
      for (int i = 0; i < replacement.length(); i++) {
        char code =
            replacement.charAt(i) == '\\' && i + 1 < replacement.length()
                ? replacement.charAt(i + 1)
                : ' ';
        if (code == '&' || (code >= '1' && code <= '9')) {
          int group = code == '&' ? 0 : code - '0';
          result.append(group > match.groupCount() ? "" : Objects.toString(match.group(group), ""));
          i++;
        } else {
          result.append(replacement.charAt(code == '\\' ? ++i : i));
        }
        Failures.checkLength(result.length());
      }
      copied = match.end();
    }
    return result.append(text, copied, text.length()).toString();
  }

  /** Text that checks for cancellation as it is read, to stop catastrophic backtracking. */
  private static final class Watched implements CharSequence {
    private final String text;

    private int reads;

    Watched(Row row) {
      this.text = row.string(0);
    }

    @Override
    public char charAt(int index) {
      if ((++reads & 0xFFFF) == 0) {
        Cancellation.current().check();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
