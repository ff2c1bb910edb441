package dev.anabranch.compiler.parse;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.calcite.runtime.CalciteContextException;

/** Words a syntax error: where parsing failed, and what was probably meant. */
final class SyntaxErrors implements GrammarConstants {
  private static final int MOST_LISTED = 8;
  private static final int LONGEST_SHOWN = 40;

  /**
   * A misspelling of one of these parses as an alias, so the parser only fails at the next word.
   */
  private static final List<String> CLAUSE_WORDS =
      List.of(
          "FROM",
          "WHERE",
          "GROUP",
          "ORDER",
          "HAVING",
          "LIMIT",
          "OFFSET",
          "JOIN",
          "INNER",
          "LEFT",
          "RIGHT",
          "UNION",
          "USING",
          "SET",
          "VALUES",
          "DISTINCT");

  private final SourceText source;
  private final Predicate<Token> quotingHelps;

  SyntaxErrors(SourceText source, Predicate<Token> quotingHelps) {
    this.source = source;
    this.quotingHelps = quotingHelps;
  }

  AnabranchException describe(ParseException failure) {
    Token before = failure.currentToken;
    Token found = before.next;
    Set<Integer> expected = expectedTokens(failure);
    if (found.kind == EOF) {
      return at(
          before.endLine, before.endColumn + 1, "the statement ends too early." + listed(expected));
    }
    if (found.kind == QUOTE || found.kind == DOUBLE_QUOTE) {
      return at(
          found.beginLine, found.beginColumn, "this quote is never closed, or holds no name.");
    }
    return at(
        found.beginLine,
        found.beginColumn,
        "unexpected '" + shorten(found.image) + "'." + advice(before, found, expected));
  }

  AnabranchException describe(Lexer.UnreadableText failure) {
    return at(
        failure.line,
        failure.column,
        failure.text.startsWith("/*") ? "this comment is never closed." : "unexpected character.");
  }

  AnabranchException unreadable(Token literal) {
    return at(
        literal.beginLine, literal.beginColumn, shorten(literal.image) + " is not a valid value.");
  }

  AnabranchException describe(CalciteContextException failure) {
    String problem =
        String.valueOf(Objects.requireNonNullElse(failure.getCause(), failure).getMessage());
    if (problem.startsWith("Length of identifier")) {
      return SqlState.LIMIT_EXCEEDED.error(
          "The name at line %d, column %d is longer than %d characters.",
          failure.getPosLine(), failure.getPosColumn(), Parser.LONGEST_NAME);
    }
    return at(failure.getPosLine(), failure.getPosColumn(), inPlainWords(problem) + ".");
  }

  private static String inPlainWords(String problem) {
    if (problem.startsWith("Non-query expression")) {
      return "a query was expected here";
    } else if (problem.startsWith("Query expression")) {
      return "a query needs parentheses here";
    }
    return problem.contains("java.lang.") ? "this number is out of range" : problem;
  }

  /** JavaCC leaves out what only a look-ahead would have accepted: a query or a value. */
  private static Set<Integer> expectedTokens(ParseException failure) {
    Set<Integer> expected = new TreeSet<>();
    for (int[] sequence : failure.expectedTokenSequences) {
      expected.add(sequence[0]);
    }
    if (expected.contains(SHUTDOWN) || expected.equals(Set.of(SELECT))) {
      expected.addAll(List.of(SELECT, WITH, VALUES));
    }
    if (expected.containsAll(List.of(EXISTS, PLUS)) || expected.equals(Set.of(STAR))) {
      expected.addAll(List.of(IDENTIFIER, UNSIGNED_INTEGER_LITERAL));
    }
    return expected;
  }

  private String advice(Token before, Token found, Set<Integer> expected) {
    if (found.kind == AT && before.kind == IDENTIFIER) {
      return " AT comes right after a table's name, before its alias.";
    }
    if (expected.contains(IDENTIFIER)) {
      if (before.kind == COMMA && (found.kind == FROM || found.kind == RPAREN)) {
        return " Remove the comma before it.";
      }
      if (Lexer.isKeyword(found.kind) && quotingHelps.test(found)) {
        return " It is a reserved word: as a name it needs quotes, \"" + found.image + "\".";
      }
    }
    List<String> keywords =
        expected.contains(IDENTIFIER)
            ? CLAUSE_WORDS
            : expected.stream().filter(Lexer::isKeyword).map(SyntaxErrors::spelling).toList();
    Optional<String> meant =
        found.kind == IDENTIFIER ? slipOf(found.image, keywords) : Optional.empty();
    if (meant.isPresent()) {
      return " Did you mean " + meant.get() + "?";
    }
    meant = before.kind == IDENTIFIER ? slipOf(before.image, CLAUSE_WORDS) : Optional.empty();
    return meant
        .map(word -> " Did you mean " + word + " for '" + before.image + "'?")
        .orElseGet(() -> listed(expected));
  }

  private static Optional<String> slipOf(String typed, List<String> keywords) {
    return typed.length() < 3 ? Optional.empty() : Suggestions.nearest(typed, keywords);
  }

  private static String listed(Set<Integer> expected) {
    if (expected.contains(IDENTIFIER)) {
      return expected.contains(UNSIGNED_INTEGER_LITERAL)
          ? " Expected a value."
          : expected.contains(SEMICOLON) || expected.contains(COMMA) ? "" : " Expected a name.";
    }
    List<String> spellings = expected.stream().map(SyntaxErrors::spelling).distinct().toList();
    return spellings.isEmpty() || spellings.size() > MOST_LISTED
        ? ""
        : " Expected " + String.join(" or ", spellings) + ".";
  }

  private static String spelling(int kind) {
    String image = tokenImage[kind];
    return switch (kind) {
      case EOF, SEMICOLON -> "the end of the statement";
      case QUOTED_STRING, BIG_QUERY_QUOTED_STRING, BIG_QUERY_DOUBLE_QUOTED_STRING -> "a 'string'";
      case QUOTED_IDENTIFIER, BACK_QUOTED_IDENTIFIER -> "a name";
      default ->
          image.startsWith("<") ? "a value" : image.replace("\"", Lexer.isKeyword(kind) ? "" : "'");
    };
  }

  private static String shorten(String text) {
    return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
  }

  private AnabranchException at(int line, int column, String problem) {
    return SqlState.SYNTAX_ERROR.error(
        "Syntax error at line %d, column %d: %s\n%s",
        line, column, problem, source.excerpt(line, column));
  }
}
