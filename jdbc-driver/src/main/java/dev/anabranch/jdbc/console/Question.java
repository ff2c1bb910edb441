package dev.anabranch.jdbc.console;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.Map;
import java.util.Optional;

/** The parameters of a request. */
record Question(Map<String, String> parameters) {
  private static final int USUAL_ROWS = 50;
  private static final int MOST_ROWS = 2000;

  Optional<String> optional(String name) {
    return Optional.ofNullable(parameters.get(name)).filter(value -> !value.isEmpty());
  }

  String text(String name) {
    return optional(name)
        .orElseThrow(() -> SqlState.INVALID_ARGUMENT.error("The request has no '%s'.", name));
  }

  int number(String name, int usual) {
    String text = optional(name).orElse("" + usual);
    if (!text.matches("-?[0-9]{1,9}")) {
      throw SqlState.INVALID_ARGUMENT.error("The request's '%s' is not a number.", name);
    }
    return Integer.parseInt(text);
  }

  /** How many rows to show. */
  int limit() {
    return Math.max(0, Math.min(MOST_ROWS, number("limit", USUAL_ROWS)));
  }

  /** The table or view, as SQL names it. */
  String relation() {
    return Names.quote(text("schema")) + "." + Names.quote(text("name"));
  }
}
