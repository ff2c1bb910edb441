package dev.anabranch.jdbc.metadata;

import static java.util.stream.Collectors.joining;

import dev.anabranch.storage.type.Names;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name or {@code LIKE} pattern of a metadata call. It ignores case, and null matches
 * everything.
 */
record NameFilter(Pattern pattern) {
  private static final Pattern LIKE_PARTS = Pattern.compile("%+|\\\\?.", Pattern.DOTALL);

  static NameFilter exactly(@Nullable String name) {
    return of(name == null ? ".*" : Pattern.quote(Names.fold(name)));
  }

  static NameFilter like(@Nullable String pattern) {
    return of(
        pattern == null
            ? ".*"
            : LIKE_PARTS
                .matcher(Names.fold(pattern))
                .results()
                .map(part -> regex(part.group()))
                .collect(joining()));
  }

  private static String regex(String part) {
    return switch (part.charAt(0)) {
      case '%' -> ".*";
      case '_' -> ".";
      default -> Pattern.quote(part.replaceFirst("(?s)^\\\\(?=.)", ""));
    };
  }

  private static NameFilter of(String regex) {
    return new NameFilter(Pattern.compile(regex, Pattern.DOTALL));
  }

  boolean matches(String name) {
    return pattern.matcher(Names.fold(name)).matches();
  }
}
