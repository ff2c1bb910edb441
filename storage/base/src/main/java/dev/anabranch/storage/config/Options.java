package dev.anabranch.storage.config;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Options as a statement spells them: a name in upper case, and one value or a list. */
public record Options(Map<String, List<String>> values) {
  /** Refuses any other option. {@code owner} completes "... is not an option of". */
  public Options only(List<String> known, String owner) {
    for (String name : values.keySet()) {
      if (!known.contains(name)) {
        throw SqlState.INVALID_ARGUMENT.error(
            "%s is not an option of %s.%s There are: %s.",
            name, owner, Suggestions.didYouMean(name, known), String.join(", ", known));
      }
    }
    return this;
  }

  public List<String> texts(String name) {
    return values.getOrDefault(name, List.of());
  }

  public Optional<String> text(String name) {
    if (texts(name).size() > 1) {
      throw SqlState.INVALID_ARGUMENT.error("%s takes one value, not a list.", name);
    }
    return texts(name).stream().findFirst();
  }

  public Optional<String> matching(String name, String form, String expectation) {
    Optional<String> text = text(name);
    if (text.isPresent() && !text.get().matches(form)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "%s cannot be '%s'. Give %s.", name, text.get(), expectation);
    }
    return text;
  }

  public Optional<Boolean> flag(String name) {
    return matching(name, "(?i)true|false", "TRUE or FALSE").map(Boolean::parseBoolean);
  }

  public boolean flag(String name, boolean usual) {
    return flag(name).orElse(usual);
  }

  public Options with(String name, String value) {
    Map<String, List<String>> all = new HashMap<>(values);
    all.put(name, List.of(value));
    return new Options(all);
  }

  /** These options, and those of {@code others} that have one of the names. */
  public Options plus(Options others, List<String> names) {
    Map<String, List<String>> all = new HashMap<>(values);
    for (String name : names) {
      if (others.values.containsKey(name) && all.put(name, others.texts(name)) != null) {
        throw SqlState.SYNTAX_ERROR.error("The option %s is given twice.", name);
      }
    }
    return new Options(all);
  }

  /** The options but these. */
  public Options without(List<String> names) {
    Map<String, List<String>> rest = new HashMap<>(values);
    rest.keySet().removeAll(names);
    return new Options(rest);
  }

  /** One character, as itself or as {@code \t}, {@code \\}, {@code \001} or {@code \x01}. */
  public Optional<Character> character(String name) {
    String expectation = "one character, '\\t' for a tab, or a code such as '\\001' or '\\x01'";
    Optional<Character> given =
        matching(
                name,
                "(?s)[\\x00-\\ud7ff\\ue000-\\uffff]|\\\\[t\\\\]|\\\\[0-7]{1,3}|[0\\\\]x\\p{XDigit}{2}",
                expectation)
            .map(Options::decode);
    if (given.filter(c -> c == '\n' || c == '\r').isPresent()) {
      throw SqlState.INVALID_ARGUMENT.error("%s cannot be a line end.", name);
    }
    return given;
  }

  private static char decode(String spelling) {
    return switch (spelling.length() == 1 ? '\\' : spelling.charAt(1)) {
      case '\\' -> spelling.charAt(0);
      case 't' -> '\t';
      case 'x' -> (char) Integer.parseInt(spelling.substring(2), 16);
      default -> (char) Integer.parseInt(spelling.substring(1), 8);
    };
  }

  public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    List<String> choices = Arrays.stream(type.getEnumConstants()).map(Enum::name).toList();
    return matching(name, "(?i)" + String.join("|", choices), String.join(" or ", choices))
        .map(text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT)));
  }
}
