package dev.anabranch.engine.function.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.Kernel;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code LIKE} and {@code ILIKE}. A pattern is compiled again only when it changes. */
final class Like implements Kernel {
  private final boolean ignoresCase;

  private List<String> source = List.of();
  private @Nullable LikePattern compiled;

  Like(boolean ignoresCase) {
    this.ignoresCase = ignoresCase;
  }

  @Override
  public void apply(Vector[] arguments, Vector out) {
    Vector texts = arguments[0].flat();
    byte[] bytes = texts.bytes();
    int[] starts = texts.starts();
    int[] lengths = texts.lengths();
    long[] results = out.longs();
    boolean varies =
        arguments[1].encoding() != Vector.Encoding.CONSTANT
            || arguments[arguments.length - 1].encoding() != Vector.Encoding.CONSTANT;
    LikePattern pattern = null;
    for (int row = 0; row < out.size(); row++) {
      if (out.isNull(row)) {
        continue;
      } else if (pattern == null || varies) {
        pattern = patternOf(arguments, row);
      }
      boolean matches;
      if (ignoresCase) {
        byte[] lower = fold(Values.getString(texts, row)).getBytes(UTF_8);
        matches = pattern.matches(lower, 0, lower.length);
      } else {
        matches = pattern.matches(bytes, starts[row], starts[row] + lengths[row]);
      }
      results[row] = matches ? 1 : 0;
    }
  }

  private LikePattern patternOf(Vector[] arguments, int row) {
    String pattern = fold((String) requireNonNull(Values.get(arguments[1], row)));
    String escape =
        arguments.length < 3 ? "\\" : fold((String) requireNonNull(Values.get(arguments[2], row)));
    if (compiled == null || !source.equals(List.of(pattern, escape))) {
      compiled = new LikePattern(pattern, escape);
      source = List.of(pattern, escape);
    }
    return compiled;
  }

  /** Folds case one character at a time, so that the length, which {@code _} counts, stays. */
  private String fold(String text) {
    if (!ignoresCase) {
      return text;
    }
    StringBuilder folded = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      folded.appendCodePoint(Character.toLowerCase(Character.toUpperCase(text.codePointAt(i))));
    }
    return folded.toString();
  }
}
