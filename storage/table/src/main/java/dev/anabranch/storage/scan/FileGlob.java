package dev.anabranch.storage.scan;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore;
import java.io.File;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * A path in which {@code *}, {@code ?} and {@code [a-z]} match within one name, and {@code **}
 * across folders.
 *
 * @param folder the part before the first name with a wildcard
 * @param rest the remainder
 */
public record FileGlob(String folder, String rest) {
  private static final Pattern HIDDEN = Pattern.compile("(^|/)[._]");
  private static final Pattern WILDCARD =
      Pattern.compile("\\*\\*/|\\*\\*|\\*|\\?|\\[!?[^\\]/]+\\]");

  public static FileGlob parse(String pattern) {
    String path = pattern.replace(File.separatorChar, '/');
    int slash = path.lastIndexOf('/', literalLength(path));
    return new FileGlob(slash < 0 ? "." : path.substring(0, slash + 1), path.substring(slash + 1));
  }

  private static int literalLength(String path) {
    Matcher wildcard = WILDCARD.matcher(path);
    return wildcard.find() ? wildcard.start() : path.length();
  }

  /** The sizes of the matching files, by key. A file whose very name is the pattern wins. */
  SortedMap<String, Long> find(ObjectStore store) {
    SortedMap<String, Long> sizes = new TreeMap<>();
    if (List.of("", ".", "..").contains(rest)) {
      return sizes;
    }
    boolean mayBeName = !rest.contains("*") && !rest.contains("?");
    OptionalLong size = mayBeName ? store.size(rest) : OptionalLong.empty();
    if (size.isPresent()) {
      sizes.put(rest, size.getAsLong());
    } else if (literalLength(rest) < rest.length()) {
      Pattern keys = toRegex();
      try (Stream<ObjectStore.Listed> listed = store.list(rest.substring(0, literalLength(rest)))) {
        listed
            .filter(object -> keys.matcher(object.key()).matches())
            .forEach(object -> sizes.put(object.key(), object.size()));
      }
    }
    return sizes;
  }

  /**
   * The file of this very name, or else those in the folder of this name or that match. Of these,
   * the hidden ones and the markers of other tools, which start with a dot or an underscore, are
   * left out.
   */
  public List<ObjectStore.Listed> findBelow(ObjectStore store) {
    if (rest.equals(".") || rest.equals("..")) {
      throw SqlState.INVALID_ARGUMENT.error("End the folder '%s' with /.", rest);
    }
    Pattern keys = toRegex();
    String literal = rest.substring(0, literalLength(rest));
    try (Stream<ObjectStore.Listed> listed = store.list(literal)) {
      List<ObjectStore.Listed> all = listed.toList();
      List<ObjectStore.Listed> named =
          all.stream().filter(file -> file.key().equals(rest)).toList();
      return !named.isEmpty()
          ? named
          : all.stream()
              .filter(
                  file ->
                      rest.isEmpty()
                          || file.key().startsWith(rest + "/")
                          || keys.matcher(file.key()).matches())
              .filter(file -> !HIDDEN.matcher(file.key()).find(literal.length()))
              .toList();
    }
  }

  private Pattern toRegex() {
    StringBuilder regex = new StringBuilder();
    Matcher wildcard = WILDCARD.matcher(rest);
    int done = 0;
    while (wildcard.find()) {
      regex.append(Pattern.quote(rest.substring(done, wildcard.start())));
      regex.append(
          switch (wildcard.group()) {
            case "**/" -> "(?:.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> characterClass(wildcard.group());
          });
      done = wildcard.end();
    }
    try {
      return Pattern.compile(regex + Pattern.quote(rest.substring(done)), Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          e, "'%s' has a range of characters that is not valid.", rest);
    }
  }

  private static String characterClass(String bracketed) {
    String members =
        bracketed.substring(1, bracketed.length() - 1).replaceAll("[\\\\\\[&^]", "\\\\$0");
    return members.startsWith("!") ? "[^/" + members.substring(1) + "]" : "[" + members + "]";
  }
}
