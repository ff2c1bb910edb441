package dev.anabranch.migrations.flyway;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParserContext;
import org.flywaydb.core.internal.parser.ParsingContext;
import org.flywaydb.core.internal.parser.PeekingReader;
import org.flywaydb.core.internal.parser.Token;
import org.flywaydb.core.internal.parser.TokenType;
import org.jspecify.annotations.Nullable;

/** Splits a script into statements, and finds those that no transaction can hold. */
final class FlywayParser extends Parser {
  private static final int PEEK_DEPTH = 2;

  private static final Pattern TAKES_EFFECT_AT_ONCE =
      Pattern.compile(
          "(CREATE|DROP|ALTER) (BRANCH|TAG)|USE|MERGE BRANCH|CHERRY PICK|REVERT|(FLUSH|VACUUM) CATALOG");

  FlywayParser(Configuration configuration, ParsingContext context) {
    super(configuration, context, PEEK_DEPTH);
  }

  /** Flyway asks again with each further keyword, until the answer is not null. */
  @Override
  protected @Nullable Boolean detectCanExecuteInTransaction(String keywords, List<Token> tokens) {
    return TAKES_EFFECT_AT_ONCE.matcher(keywords).matches() ? Boolean.FALSE : null;
  }

  @Override
  protected char getAlternativeIdentifierQuote() {
    return '`';
  }

  @Override
  protected boolean isAlternativeStringLiteral(String peek) {
    return peek.startsWith("E'")
        || peek.startsWith("e'")
        || peek.startsWith("$$")
        || peek.matches("\\$[\\p{L}_]");
  }

  /** In {@code E'...'} a backslash can escape a quote, and a dollar quote ends as it began. */
  @Override
  protected Token handleAlternativeStringLiteral(
      PeekingReader reader, ParserContext context, int position, int line, int column)
      throws IOException {
    if (reader.peek('$')) {
      String tag = (char) reader.read() + reader.readUntilIncluding('$');
      reader.swallowUntilExcluding(tag);
      reader.swallow(tag.length());
    } else {
      reader.swallow(2);
      reader.swallowUntilIncludingWithEscape('\'', true, '\\');
    }
    return new Token(
        TokenType.STRING, position, line, column, null, null, context.getParensDepth());
  }
}
