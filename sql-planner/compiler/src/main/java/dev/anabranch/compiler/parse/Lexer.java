package dev.anabranch.compiler.parse;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.io.StringReader;

/** The generated tokenizer, with the rules that depend on a token's neighbour. */
final class Lexer extends GrammarTokenManager {
  /** Converting a number takes time quadratic in its length, and cannot be cancelled. */
  private static final int LONGEST_NUMBER = 2000;

  private static final int TOKENS_BETWEEN_CHECKS = 256;

  private final SimpleCharStream characters;
  final RedactedTexts texts = new RedactedTexts();
  private int previousKind = EOF;
  private int tokens;

  Lexer(String sql) {
    this(new SimpleCharStream(new StringReader(sql), 1, 1, sql.length() + 1));
  }

  private Lexer(SimpleCharStream characters) {
    super(characters, DQID);
    this.characters = characters;
    characters.setTabSize(1);
  }

  /** After a dot, even a reserved word is a name. */
  @Override
  public Token getNextToken() {
    if (++tokens % TOKENS_BETWEEN_CHECKS == 0) {
      Cancellation.current().check();
    }
    Token token;
    try {
      token = super.getNextToken();
    } catch (TokenMgrError e) {
      throw new UnreadableText(
          characters.getBeginLine(), characters.getBeginColumn(), characters.GetImage(), e);
    }
    if (isNumber(token) && token.image.length() > LONGEST_NUMBER) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The number at line %d, column %d has more than %,d digits.",
          token.beginLine, token.beginColumn, LONGEST_NUMBER);
    }
    if (previousKind == DOT && isKeyword(token.kind)) {
      token.kind = IDENTIFIER;
    }
    previousKind = token.kind;
    texts.add(token);
    return token;
  }

  /** Text that is no token: a stray character, or a comment that never ends. */
  static final class UnreadableText extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int line;
    final int column;
    final String text;

    UnreadableText(int line, int column, String text, Throwable cause) {
      super(cause);
      this.line = line;
      this.column = column;
      this.text = text;
    }
  }

  static boolean isKeyword(int kind) {
    return tokenImage[kind].charAt(0) == '"' && Character.isLetter(tokenImage[kind].charAt(1));
  }

  static boolean startsRefName(Token token) {
    return token.kind == IDENTIFIER || isNumber(token) || isKeyword(token.kind);
  }

  static boolean isNumber(Token token) {
    return token.kind == UNSIGNED_INTEGER_LITERAL
        || token.kind == DECIMAL_NUMERIC_LITERAL
        || token.kind == APPROX_NUMERIC_LITERAL;
  }

  static boolean continuesRefName(Token last, Token next) {
    boolean touches = next.beginLine == last.endLine && next.beginColumn == last.endColumn + 1;
    return touches
        && switch (next.kind) {
          case SLASH, MINUS, DOT, DOUBLE_PERIOD, TILDE -> true;
          default -> startsRefName(next) && !isQuoted(last);
        };
  }

  /** Tells {@code FROM TAG v1} from {@code FROM tag/v1} and from {@code FROM tag IN lake}. */
  static boolean isSeparateRefName(Token keyword, Token next) {
    return !continuesRefName(keyword, next)
        && next.kind != IN
        && (startsRefName(next) || isQuoted(next) || next.kind == HOOK);
  }

  private static boolean isQuoted(Token token) {
    return token.kind == QUOTED_STRING
        || token.kind == QUOTED_IDENTIFIER
        || token.kind == BACK_QUOTED_IDENTIFIER;
  }
}
