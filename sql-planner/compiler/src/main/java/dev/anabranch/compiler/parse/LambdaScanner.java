package dev.anabranch.compiler.parse;

import dev.anabranch.compiler.parse.query.LambdaCalls;

/** Looks ahead for lambdas, which start as the JSON operator {@code ->} does. */
final class LambdaScanner implements GrammarConstants {
  private LambdaScanner() {}

  /** Whether the token names a function that takes a lambda, and is given one. */
  static boolean startsCall(Token name, GrammarTokenManager lexer) {
    if (next(name, lexer).kind != LPAREN || !LambdaCalls.takesLambda(name.image)) {
      return false;
    }
    Token token = next(name.next, lexer);
    if (token.kind == SELECT || token.kind == WITH || token.kind == VALUES) {
      return false;
    }
    for (int depth = 0; depth >= 0 && token.kind != EOF; token = next(token, lexer)) {
      if (token.kind == LPAREN || token.kind == LBRACKET) {
        depth++;
      } else if (token.kind == RPAREN || token.kind == RBRACKET) {
        depth--;
      } else if (depth == 0 && token.kind == COMMA && startsLambda(next(token, lexer), lexer)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the tokens are {@code x ->} or {@code (x, y) ->}. */
  static boolean startsLambda(Token first, GrammarTokenManager lexer) {
    Token last = first;
    if (first.kind == LPAREN) {
      do {
        last = next(next(last, lexer), lexer);
      } while (last.kind == COMMA);
    }
    Token arrow = next(last, lexer);
    return arrow.kind == LAMBDA && next(arrow, lexer).kind != GT;
  }

  private static Token next(Token token, GrammarTokenManager lexer) {
    if (token.next == null) {
      token.next = lexer.getNextToken();
    }
    return token.next;
  }
}
