package dev.anabranch.jdbc.console;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.Map;
import java.util.Optional;

/** The parameters of a request. */
record RequestParameters(Map<String, String> parameters) {
  private static final int DEFAULT_ROWS = 50;
  private static final int MAX_ROWS = 2000;

  Optional<String> optional(String name) {
    return Optional.ofNullable(parameters.get(name)).filter(value -> !value.isEmpty());
  }

  String text(String name) {
    return optional(name).orElseThrow(() -> missing(name));
  }

  String textOrEmpty(String name) {
    return Optional.ofNullable(parameters.get(name)).orElseThrow(() -> missing(name));
  }

  private static AnabranchException missing(String name) {
    return SqlState.INVALID_ARGUMENT.error("The request has no '%s'.", name);
  }

  private int number(String name, int defaultValue) {
    String text = optional(name).orElse("" + defaultValue);
    if (!text.matches("-?[0-9]{1,9}")) {
      throw SqlState.INVALID_ARGUMENT.error("The request's '%s' is not a number.", name);
    }
    return Integer.parseInt(text);
  }

  /** How many rows to show. */
  int limit() {
    return Math.max(0, Math.min(MAX_ROWS, number("limit", DEFAULT_ROWS)));
  }

  /** The table or view, as SQL names it. */
  String relation() {
    return Names.quote(text("schema")) + "." + Names.quote(text("name"));
  }
}
