package dev.anabranch.sqllogic.differential;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Random typed expressions, from the values and forms in {@code expressions.txt}. */
final class Forms {
  private static final Pattern HOLE = Pattern.compile("<([a-z0-9]+)>");
  private final Map<String, List<String>> values = new LinkedHashMap<>();
  private final Map<String, List<String>> forms = new LinkedHashMap<>();
  private final Random random;

  Forms(Random random) throws IOException {
    this.random = random;
    for (String line :
        Files.readAllLines(Path.of("src/test/resources/differential/expressions.txt"))) {
      String[] parts = line.split(" +", 3);
      if (parts.length == 3 && !line.startsWith("#")) {
        (parts[1].equals("=") ? values : forms)
            .computeIfAbsent(parts[0], type -> new ArrayList<>())
            .addAll(List.of(parts[2].split(" ; ")));
      }
    }
  }

  List<String> types() {
    return List.copyOf(values.keySet());
  }

  List<String> formsOf(String type) {
    return forms.getOrDefault(type, List.of());
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String value(String type) {
    return "CAST("
        + (random.nextInt(14) == 0 ? "NULL" : pick(values.get(type)))
        + " AS "
        + (type.equals("decimal") ? "decimal(14,4)" : type)
        + ")";
  }

  /**
   * {@code leaf} gives an expression of a type. Holes whose names are no type are words, such as
   * the parts of a date.
   */
  String fill(String form, int depth, UnaryOperator<String> leaf) {
    return HOLE.matcher(form)
        .replaceAll(
            hole -> {
              String type = hole.group(1);
              if (!values.containsKey(type)) {
                return Matcher.quoteReplacement(pick(forms.get(type)));
              }
              return Matcher.quoteReplacement(
                  depth == 0 || formsOf(type).isEmpty() || random.nextBoolean()
                      ? leaf.apply(type)
                      : "(" + fill(pick(formsOf(type)), depth - 1, leaf) + ")");
            });
  }
}
