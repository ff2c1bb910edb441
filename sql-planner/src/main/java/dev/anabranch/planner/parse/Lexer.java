package dev.anabranch.planner.parse;

import java.io.StringReader;

/** The generated tokenizer, with the rules that depend on a token's neighbour. */
final class Lexer extends GrammarTokenManager {
  private final SimpleCharStream characters;
  private int previousKind = EOF;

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
    Token token;
    try {
      token = super.getNextToken();
    } catch (TokenMgrError e) {
      throw new UnreadableText(
          characters.getBeginLine(), characters.getBeginColumn(), characters.GetImage(), e);
    }
    if (previousKind == DOT && isKeyword(token.kind)) {
      token.kind = IDENTIFIER;
    }
    previousKind = token.kind;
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
    return switch (token.kind) {
      case IDENTIFIER, UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL, APPROX_NUMERIC_LITERAL ->
          true;
      default -> isKeyword(token.kind);
    };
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
