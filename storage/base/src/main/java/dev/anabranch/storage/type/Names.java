package dev.anabranch.storage.type;

import java.util.Locale;
import java.util.regex.Pattern;

/** SQL names are case-preserving and case-insensitive. */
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

  /** Quotes a name that has special characters. It does not check for keywords. */
  public static String quoteIfNeeded(String name) {
    return BARE.matcher(name).matches() ? name : quote(name);
  }
}
