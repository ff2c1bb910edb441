package dev.anabranch.compiler.parse;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.query.LambdaCalls;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.compiler.syntax.parsed.ParsedType;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.jspecify.annotations.Nullable;

/** Parses SQL. Every failure is an error for the user, with its place in the text. */
public final class Parser {
  static final int LONGEST_NAME = 255;
  private static final int LONGEST_TEXT = 64 << 20;
  private static final long DEEP_STACK_BYTES = 16 << 20;

  private Parser() {}

  /** The statements of a string; none if it holds only comments and semicolons. */
  public static List<Parsed> script(String sql) {
    return parse(
        sql,
        grammar -> {
          List<Parsed> statements = grammar.Script();
          RedactedTexts texts = ((Lexer) grammar.token_source).texts;
          return IntStream.range(0, statements.size())
              .mapToObj(i -> statements.get(i).withText(texts.of(i)))
              .toList();
        });
  }

  /** The stored text of a view or a check. */
  public static ParsedQuery query(String sql) {
    return new ParsedQuery(parse(sql, Grammar::SqlStmtEof));
  }

  /** The stored text of a default or a {@code CHECK} constraint. */
  public static ParsedExpression expression(String sql) {
    return new ParsedExpression(parse(sql, Grammar::SqlExpressionEof));
  }

  /** A table's name in a string, as table functions take it. */
  public static List<String> path(String text) {
    return parse(text, Grammar::PathEof);
  }

  /** Names and types, such as {@code id INT, code VARCHAR}, as the type of a struct. */
  public static ParsedType columns(String text) {
    return new ParsedType(parse(text, Grammar::ColumnsEof));
  }

  /** The name as SQL text: in quotes only if it would not parse without. */
  public static String quoteIfNeeded(String name) {
    String spelling = Names.quoteIfNeeded(name);
    try {
      return path(spelling).equals(List.of(name)) ? spelling : Names.quote(name);
    } catch (AnabranchException reserved) {
      return Names.quote(name);
    }
  }

  /**
   * False if the text surely does not use the name, which is far cheaper to tell than binding it. A
   * quote in a name is doubled in the text, so only what comes before one counts.
   */
  public static boolean mayName(String sql, String name) {
    String start = Pattern.quote(Names.fold(name).split("[\"`']", -1)[0]);
    return Pattern.compile("(?<![a-z_])" + start + "(?![a-z_])").matcher(Names.fold(sql)).find();
  }

  /** The text of an expression, with other names for some columns, whose old names are folded. */
  public static String renameColumns(String sql, Map<String, String> newNames) {
    TreeMap<Integer, SqlIdentifier> byOffset = new TreeMap<>();
    SourceText source = new SourceText(sql);
    SqlNode parsed = expression(sql).node();
    Map<String, String> renamed = new HashMap<>(newNames);
    ParsedExpression.forEach(parsed, node -> LambdaCalls.avoidCapture(node, renamed));
    parsed.accept(
        new SqlBasicVisitor<@Nullable Void>() {
          @Override
          public @Nullable Void visit(SqlIdentifier name) {
            byOffset.put(source.startOf(name.getComponentParserPosition(0)), name);
            return null;
          }
        });
    StringBuilder text = new StringBuilder(sql);
    byOffset
        .descendingMap()
        .forEach(
            (start, name) -> {
              String newName = renamed.get(Names.fold(name.names.get(0)));
              if (newName != null) {
                text.replace(
                    start,
                    source.endOf(name.getComponentParserPosition(0)),
                    quoteIfNeeded(newName));
              }
            });
    return text.toString();
  }

  /** The text of an expression, with other names for the sequences that it draws from. */
  public static String renameSequences(String sql, UnaryOperator<List<String>> rename) {
    TreeMap<Integer, SqlCharStringLiteral> byOffset = new TreeMap<>();
    SourceText source = new SourceText(sql);
    ParsedExpression.forEach(
        expression(sql).node(),
        node -> {
          if (node instanceof SqlCall call && Names.same(call.getOperator().getName(), "nextval")) {
            call.getOperandList()
                .forEach(
                    argument ->
                        ParsedExpression.forEach(
                            argument,
                            part -> {
                              if (part instanceof SqlCharStringLiteral name
                                  && (part == argument || argument.getKind() == SqlKind.CAST)) {
                                byOffset.put(source.startOf(name.getParserPosition()), name);
                              }
                            }));
          }
        });
    StringBuilder text = new StringBuilder(sql);
    byOffset
        .descendingMap()
        .forEach(
            (start, literal) -> {
              String name = pathText(rename.apply(path(literal.getValueAs(String.class))));
              // After NEXT VALUE FOR, the name is in no quotes.
              text.replace(
                  start,
                  source.endOf(literal.getParserPosition()),
                  sql.charAt(start) == '\'' ? "'" + name.replace("'", "''") + "'" : name);
            });
    return text.toString();
  }

  /** The inverse of {@link #path}. */
  public static String pathText(List<String> path) {
    return path.stream().map(Parser::quoteIfNeeded).collect(joining("."));
  }

  private interface Production<T> {
    T parse(Grammar grammar) throws ParseException;
  }

  private static <T> T parse(String sql, Production<T> production) {
    if (sql.length() > LONGEST_TEXT) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The SQL text has %,d characters, and the limit is %,d. Split it, or use a batch.",
          sql.length(), LONGEST_TEXT);
    }
    try {
      return parseHere(sql, production);
    } catch (StackOverflowError e) {
      return parseOnDeepStack(sql, production);
    }
  }

  /** How deep the caller's stack lets a statement nest depends on the caller and on the JIT. */
  private static <T> T parseOnDeepStack(String sql, Production<T> production) {
    Executor ownThread =
        task -> new Thread(null, task, "anabranch-parser", DEEP_STACK_BYTES).start();
    Cancellation cancellation = Cancellation.current();
    try {
      return cancellation.await(
          CompletableFuture.supplyAsync(
              () -> cancellation.during(() -> parseHere(sql, production)), ownThread));
    } catch (StackOverflowError e) {
      throw SqlState.TOO_COMPLEX.error("The statement is nested too deeply to parse.");
    } finally {
      if (Thread.currentThread().isInterrupted()) {
        cancellation.interrupt();
      }
    }
  }

  private static Grammar grammarOf(String sql) {
    Grammar grammar = new Grammar(new Lexer(sql));
    grammar.source = new SourceText(sql);
    grammar.setQuotedCasing(Casing.UNCHANGED);
    grammar.setUnquotedCasing(Casing.UNCHANGED);
    grammar.setIdentifierMaxLength(LONGEST_NAME);
    grammar.setConformance(SqlConformanceEnum.LENIENT);
    return grammar;
  }

  /** Whether, with the word in quotes, parsing gets past it and the token after it. */
  private static boolean quotingHelps(Token word, SourceText source, Production<?> production) {
    try {
      production.parse(grammarOf(source.withQuotesAround(word)));
      return true;
    } catch (ParseException e) {
      return e.currentToken.next.kind == GrammarConstants.EOF
          || e.currentToken.beginLine > word.beginLine
          || (e.currentToken.beginLine == word.beginLine
              && e.currentToken.beginColumn > word.beginColumn);
    } catch (AnabranchException
        | Lexer.UnreadableText
        | CalciteException
        | NumberFormatException later) {
      return true;
    }
  }

  private static <T> T parseHere(String sql, Production<T> production) {
    Grammar grammar = grammarOf(sql);
    SyntaxErrors errors =
        new SyntaxErrors(grammar.source, word -> quotingHelps(word, grammar.source, production));
    try {
      return production.parse(grammar);
    } catch (ParseException e) {
      throw MissingFeatures.at(e.currentToken.next.beginLine, e.currentToken.next.beginColumn, sql)
          .orElseGet(() -> errors.describe(e));
    } catch (Lexer.UnreadableText e) {
      throw errors.describe(e);
    } catch (CalciteContextException e) {
      throw MissingFeatures.at(e.getPosLine(), e.getPosColumn(), sql)
          .orElseGet(() -> errors.describe(e));
    } catch (CalciteException | NumberFormatException e) {
      throw errors.unreadable(grammar.token);
    }
  }
}
