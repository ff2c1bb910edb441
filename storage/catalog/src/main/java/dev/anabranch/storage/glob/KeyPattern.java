package dev.anabranch.storage.glob;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.FolderListing;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A glob over keys, which also tells what folders can hold a match. */
final class KeyPattern {
  private static final Pattern WILDCARD =
      Pattern.compile("\\*\\*/|\\*\\*|\\*|\\?|\\[!?[^\\]/]+\\]");

  /** Fails where a name starts with a dot or an underscore, unless it is a key=value folder's. */
  private static final String VISIBLE = "(?!(?<![^/])(?:\\.|_(?![^/]*=[^/]*/)))";

  private final String glob;
  private final Pattern regex;

  KeyPattern(String glob) {
    this.glob = glob;
    this.regex = toRegex(glob);
  }

  /** The text before the first wildcard. */
  static String literalStart(String glob) {
    Matcher wildcard = WILDCARD.matcher(glob);
    return wildcard.find() ? glob.substring(0, wildcard.start()) : glob;
  }

  /** The deepest folder that holds every match. */
  String firstFolder() {
    return FolderListing.folderOf(literalStart(glob));
  }

  boolean matches(String key) {
    return regex.matcher(key).matches();
  }

  /** Whether some key in or below the folder could match. */
  boolean canMatchIn(String folder) {
    // hitEnd means that the match failed only for lack of input, so a longer key could match.
    Matcher matcher = regex.matcher(folder);
    return matcher.matches() || matcher.hitEnd();
  }

  /** What every match in or below the folder starts with. */
  String prefixIn(String folder) {
    return isRecursiveAt(depth(folder) - 1) ? folder : folder + literalStart(name(depth(folder)));
  }

  /** Whether matches can lie at any depth below the folder. */
  boolean isRecursiveIn(String folder) {
    return isRecursiveAt(depth(folder));
  }

  private boolean isRecursiveAt(int depth) {
    int stars = glob.indexOf("**");
    return stars >= 0 && depth(glob.substring(0, stars)) <= depth;
  }

  private String name(int depth) {
    String[] names = glob.split("/", -1);
    return depth < names.length ? names[depth] : "";
  }

  private static int depth(String key) {
    return (int) key.chars().filter(c -> c == '/').count();
  }

  private static Pattern toRegex(String glob) {
    StringBuilder regex = new StringBuilder();
    Matcher wildcard = WILDCARD.matcher(glob);
    String anyName = VISIBLE + "[^/]*";
    int done = 0;
    while (wildcard.find()) {
      regex.append(Pattern.quote(glob.substring(done, wildcard.start())));
      regex.append(
          switch (wildcard.group()) {
            case "**/" -> "(?:" + anyName + "/)*";
            case "**" -> anyName + "(?:/" + anyName + ")*";
            case "*" -> anyName;
            case "?" -> VISIBLE + "[^/]";
            default -> VISIBLE + brackets(wildcard.group());
          });
      done = wildcard.end();
    }
    try {
      return Pattern.compile(regex + Pattern.quote(glob.substring(done)));
    } catch (PatternSyntaxException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          e, "'%s' has a range of characters that is not valid.", glob);
    }
  }

  /** Brackets also match themselves, or nothing in a folder such as "data [old]" could be named. */
  private static String brackets(String text) {
    String members = text.substring(1, text.length() - 1).replaceAll("[\\\\\\[&^]", "\\\\$0");
    String one = members.startsWith("!") ? "[^" + members.substring(1) + "]" : "[" + members + "]";
    return "(?:(?!/)" + one + "|" + Pattern.quote(text) + ")";
  }
}
