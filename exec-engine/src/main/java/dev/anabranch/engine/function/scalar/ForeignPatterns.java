package dev.anabranch.engine.function.scalar;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.SqlState;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Refuses a pattern for times that was written for another dialect. MySQL and PostgreSQL take any
 * text for a pattern, and answer with the pattern itself, or with the month in place of the minute.
 *
 * <p>It reads a pattern's outline, in which each code is in angle brackets and each quoted
 * character is an underscore: that of {@code HH:mm "h"} is {@code <HH>:<mm> _}.
 */
final class ForeignPatterns {
  private record Sign(Pattern outline, String advice) {
    Sign(String outline, String advice) {
      this(Pattern.compile(outline), advice);
    }
  }

  private static final String PERCENT_EXAMPLE = "as in '%Y-%m-%d %H:%i:%s'.";
  private static final String TEMPLATE_EXAMPLE =
      "as in 'YYYY-MM-DD HH24:MI:SS.MS' or 'Dy, DD Mon YYYY', and put other text in double quotes.";

  private static final List<Sign> IN_PERCENT_FORMAT =
      List.of(
          new Sign("^[^<]*$(?<=.)", "has no % code. Write MySQL's codes, " + PERCENT_EXAMPLE),
          new Sign(
              "<%[HhIkl]>[-:.h]?<%M>|<%M>:<%[Ss]>",
              "has %M, the month's name, in the place of the minute. Write %i, "
                  + PERCENT_EXAMPLE));

  private static final List<Sign> IN_TEMPLATE =
      List.of(
          new Sign(
              "%<?[A-Za-z]", "has MySQL's or C's % codes. Write PostgreSQL's, " + TEMPLATE_EXAMPLE),
          new Sign(
              "(?i)<HH(12|24)?>[-:.h]?<MM>(?![-/.]?<(DD|YY))|<MM>:<SS>",
              "has MM, the month, in the place of the minute. Write MI, and HH24 for a 24-hour clock."),
          // MMM, SSS and dddd run on past our code; M, EEE, a and XXX are none.
          new Sign(
              "<([MSsDd])\\1++>(\\1|<\\1+>)|(?<![\\w>])([MLEHhKkmsSaAXxz])\\3*+(?![\\w<>])",
              "has a code of Java's or Spark's. Write PostgreSQL's, " + TEMPLATE_EXAMPLE),
          new Sign(
              "(?i)<MM>[-/.]<D>|<D>[-/.]<(MM|MON)>",
              "has D, the day of the week, in the place of the day of the month. Write DD or FMDD."),
          new Sign(
              "^(?=.*[A-Za-z])[^<]*$", "has no code. Write PostgreSQL's, " + TEMPLATE_EXAMPLE));

  private final StringBuilder outline = new StringBuilder();

  void code(String code) {
    outline.append('<').append(code.replace(".", "")).append('>');
  }

  void text(char character, boolean quoted) {
    outline.append(quoted || character == '<' || character == '>' ? '_' : character);
  }

  void refuse(String pattern, boolean template) {
    for (Sign sign : template ? IN_TEMPLATE : IN_PERCENT_FORMAT) {
      if (sign.outline().matcher(outline).find()) {
        throw SqlState.INVALID_ARGUMENT.error(
            "The pattern '%s' %s", Failures.shorten(pattern), sign.advice());
      }
    }
  }
}
