package dev.anabranch.storage.type;

import java.util.Locale;
import java.util.regex.Pattern;

/** Names keep their case and match without it. */
public final class Names {
  private static final Pattern BARE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private Names() {}

  /** The form under which two spellings of one name are equal. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static boolean same(String left, String right) {
    return fold(left).equals(fold(right));
  }

  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Quotes by spelling alone: it knows no keywords. */
  public static String quoteIfNeeded(String name) {
    return BARE.matcher(name).matches() ? name : quote(name);
  }
}
