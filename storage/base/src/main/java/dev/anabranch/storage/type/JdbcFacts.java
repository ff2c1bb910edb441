package dev.anabranch.storage.type;

import org.jspecify.annotations.Nullable;

/**
 * How JDBC's metadata describes a kind of type.
 *
 * @param code one of {@code java.sql.Types}
 * @param precision digits or characters; 0 if there are none, or if the type declares them
 * @param scale digits after the point, unless the type declares them
 * @param displaySize the most characters in its text, besides those that the type declares
 * @param literalPrefix what opens a literal that a quote closes; null if it has no such literal
 */
public record JdbcFacts(
    int code, int precision, int scale, int displaySize, @Nullable String literalPrefix) {
  public static final int UNLIMITED = Integer.MAX_VALUE;
}
