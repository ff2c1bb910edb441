package dev.anabranch.storage.text;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import java.util.Arrays;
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

  Optional<String> matching(String name, String form, String expectation) {
    Optional<String> text = text(name);
    if (text.isPresent() && !text.get().matches(form)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "%s cannot be '%s'. Give %s.", name, text.get(), expectation);
    }
    return text;
  }

  public boolean flag(String name, boolean usual) {
    return matching(name, "(?i)true|false", "TRUE or FALSE")
        .map(Boolean::parseBoolean)
        .orElse(usual);
  }

  public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    List<String> choices = Arrays.stream(type.getEnumConstants()).map(Enum::name).toList();
    return matching(name, "(?i)" + String.join("|", choices), String.join(" or ", choices))
        .map(text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT)));
  }
}
