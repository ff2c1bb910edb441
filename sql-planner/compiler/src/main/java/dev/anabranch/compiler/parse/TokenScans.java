package dev.anabranch.compiler.parse;

import dev.anabranch.compiler.syntax.Preparation;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks ahead over a statement's tokens, for what decides its kind but comes late in it. */
final class TokenScans {
  private static final Set<Integer> WRITES =
      Set.of(
          GrammarConstants.INSERT,
          GrammarConstants.UPDATE,
          GrammarConstants.DELETE,
          GrammarConstants.MERGE);

  private final GrammarTokenManager lexer;
  private final Token start;
  private Token previous;
  private Token token;
  private int depth;

  /** The scan begins after {@code start}. */
  TokenScans(GrammarTokenManager lexer, Token start) {
    this.lexer = lexer;
    this.start = start;
    this.previous = start;
    this.token = start;
  }

  private boolean advance() {
    previous = token;
    token.next = token.next == null ? lexer.getNextToken() : token.next;
    token = token.next;
    depth +=
        token.kind == GrammarConstants.LPAREN ? 1 : token.kind == GrammarConstants.RPAREN ? -1 : 0;
    return token.kind != GrammarConstants.EOF && token.kind != GrammarConstants.SEMICOLON;
  }

  /** Whether it is a {@code WITH} that holds a change of rows, or stands before one. */
  boolean writesWithin() {
    int beforePrevious = GrammarConstants.EOF;
    while (advance()
        && start.next.kind == GrammarConstants.WITH
        && !(depth == 0 && token.kind == GrammarConstants.SELECT)) {
      boolean item =
          depth == 1
              && previous.kind == GrammarConstants.LPAREN
              && (beforePrevious == GrammarConstants.AS
                  || beforePrevious == GrammarConstants.MATERIALIZED);
      if (WRITES.contains(token.kind)
          && (item || (depth == 0 && previous.kind == GrammarConstants.RPAREN))) {
        return true;
      }
      beforePrevious = previous.kind;
    }
    return false;
  }

  /**
   * The token before the {@code INTO} of a {@code SELECT ... INTO}; null for any other statement.
   */
  @Nullable Token beforeInto() {
    while (advance()
        && (start.next.kind == GrammarConstants.SELECT || start.next.kind == GrammarConstants.WITH)
        && !(depth == 0 && token.kind == GrammarConstants.FROM)) {
      if (depth == 0 && token.kind == GrammarConstants.INTO) {
        return previous;
      }
    }
    return null;
  }

  /** Whether the statement only changes the owner of something. */
  boolean changesOwner() {
    boolean owner = false;
    while (advance() && !(depth == 0 && token.kind == GrammarConstants.COMMA)) {
      if (token.kind == GrammarConstants.RENAME || token.kind == GrammarConstants.ASSIGN) {
        return false;
      }
      owner |= token.kind == GrammarConstants.TO && previous.kind == GrammarConstants.OWNER;
    }
    return owner && token.kind != GrammarConstants.COMMA;
  }

  /** The rest of a {@code PREPARE}, whose last token {@link #last} then gives. */
  Preparation.Prepare prepared(String name, List<String> types, SourceText source) {
    StringBuilder sql = new StringBuilder();
    List<Integer> numbers = new ArrayList<>();
    while (advance()) {
      sql.append(previous == start ? "" : source.gap(previous, token));
      if (token.kind == GrammarConstants.HOOK || token.image.matches("\\$(0+|\\d{6,})")) {
        throw SqlState.SYNTAX_ERROR.error(
            "The parameters of PREPARE are $1, $2 and so on, not %s.", token.image);
      } else if (token.kind == GrammarConstants.NUMBERED_PARAMETER) {
        int number = Integer.parseInt(token.image.substring(1));
        numbers.add(number);
        sql.append(number <= types.size() ? "CAST(? AS " + types.get(number - 1) + ")" : " ? ");
      } else {
        sql.append(source.between(token, token));
      }
    }
    return new Preparation.Prepare(
        name, sql.toString(), numbers, numbers.stream().reduce(types.size(), Math::max));
  }

  /** The statement's last token. */
  Token last() {
    while (token.kind != GrammarConstants.EOF && token.kind != GrammarConstants.SEMICOLON) {
      advance();
    }
    return previous;
  }
}
