package dev.anabranch.engine.function;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The types that one form of a function takes and returns, written as the reference shows them:
 * {@code "varchar, bigint, varchar? -> varchar"}. A parameter ending in {@code ?} is optional, and
 * one ending in {@code ...} repeats. {@code T}, {@code K} and {@code V} stand for the common type
 * of their arguments; {@code any} and {@code decimal} take an argument with its own type.
 */
final class Signature {
  private static final Map<String, DataType> SIMPLE =
      Map.ofEntries(
          Map.entry("boolean", DataType.BOOLEAN),
          Map.entry("int", DataType.INT),
          Map.entry("bigint", DataType.BIGINT),
          Map.entry("real", DataType.REAL),
          Map.entry("double", DataType.DOUBLE),
          Map.entry("varchar", DataType.VARCHAR),
          Map.entry("json", DataType.JSON),
          Map.entry("varbinary", DataType.VARBINARY),
          Map.entry("uuid", DataType.UUID),
          Map.entry("date", DataType.DATE),
          Map.entry("time", DataType.TIME),
          Map.entry("timestamp", DataType.TIMESTAMP),
          Map.entry("timestamptz", DataType.TIMESTAMPTZ),
          Map.entry("jsonb", DataType.JSONB),
          Map.entry("varbit", DataType.VARBIT),
          Map.entry("timetz", DataType.TIMETZ),
          Map.entry("inet", DataType.INET),
          Map.entry("cidr", DataType.CIDR),
          Map.entry("interval", DataType.INTERVAL));

  private final List<String> parameters = new ArrayList<>();
  private final String result;
  private final boolean repeats;
  private int required;

  /** Arguments that fit, the types they become, and the price of those conversions. */
  record Match(List<DataType> argumentTypes, Map<String, DataType> variables, int cost) {}

  Signature(String text) {
    int arrow = text.indexOf("->");
    result = text.substring(arrow + 2).strip();
    repeats = text.contains("...");
    for (String parameter : text.substring(0, arrow).replace(", ", " ").split(" ", -1)) {
      if (!parameter.isEmpty()) {
        required += parameter.contains("?") ? 0 : 1;
        parameters.add(parameter.replace("?", "").replace("...", ""));
      }
    }
  }

  @Nullable Match match(List<DataType> arguments) {
    if (arguments.size() < required || (arguments.size() > parameters.size() && !repeats)) {
      return null;
    }
    Map<String, DataType> variables = new HashMap<>();
    int cost = 0;
    for (int i = 0; i < arguments.size(); i++) {
      cost += bind(parameter(i), arguments.get(i), variables);
      if (cost >= Coercions.IMPOSSIBLE) {
        return null;
      }
    }
    List<DataType> types = new ArrayList<>(arguments.size());
    for (int i = 0; i < arguments.size(); i++) {
      types.add(instantiate(parameter(i), arguments.get(i), variables));
    }
    return new Match(types, variables, cost);
  }

  DataType returnType(Match match) {
    List<DataType> arguments = match.argumentTypes();
    boolean likeFirst = result.equals("decimal");
    return instantiate(result, likeFirst ? arguments.get(0) : DataType.NULL, match.variables());
  }

  /** The positions at which it names a date or a timestamp. */
  List<Integer> datedParameters(int count) {
    List<Integer> dated = new ArrayList<>(0);
    for (int i = 0; i < count; i++) {
      if (parameter(i).equals("date") || parameter(i).startsWith("timestamp")) {
        dated.add(i);
      }
    }
    return dated;
  }

  private String parameter(int index) {
    return parameters.get(Math.min(index, parameters.size() - 1));
  }

  private static int bind(String pattern, DataType type, Map<String, DataType> variables) {
    if (pattern.equals("any")) {
      return type.kind().isContainer() ? 3 : 1;
    } else if (pattern.equals("decimal")) {
      return type.kind() == TypeKind.VARCHAR
          ? Coercions.IMPOSSIBLE
          : Coercions.cost(type, TypeKind.DECIMAL);
    } else if (pattern.length() == 1) {
      DataType common = Coercions.common(variables.getOrDefault(pattern, type), type);
      if (common == null) {
        return Coercions.IMPOSSIBLE;
      }
      variables.put(pattern, common);
      return 1;
    } else if (!pattern.endsWith(">")) {
      return Coercions.cost(type, requireNonNull(SIMPLE.get(pattern), pattern));
    }
    int cost = Coercions.cost(type, pattern.startsWith("map") ? TypeKind.MAP : TypeKind.LIST);
    String[] parts = parts(pattern);
    for (int i = 0; cost < Coercions.IMPOSSIBLE && i < type.fields().size(); i++) {
      cost += bind(parts[i], type.child(i), variables);
    }
    return cost;
  }

  private static DataType instantiate(
      String pattern, DataType given, Map<String, DataType> variables) {
    if (pattern.equals("any")) {
      return given;
    } else if (pattern.equals("decimal")) {
      return Coercions.decimal(given.wholeDigits(), given.scale());
    } else if (pattern.length() == 1) {
      DataType bound = variables.getOrDefault(pattern, DataType.NULL);
      return given.kind() == TypeKind.VARCHAR
              && bound.kind() == TypeKind.VARCHAR
              && !bound.isEncoded()
          ? given
          : bound;
    } else if (!pattern.endsWith(">")) {
      DataType wanted = requireNonNull(SIMPLE.get(pattern), pattern);
      return given.kind() == wanted.kind() && given.isEncoded() == wanted.isEncoded()
          ? given
          : wanted;
    }
    String[] parts = parts(pattern);
    boolean known = given.kind().isContainer();
    DataType first = instantiate(parts[0], known ? given.child(0) : DataType.NULL, variables);
    return parts.length == 1
        ? DataType.list(first)
        : DataType.map(
            first, instantiate(parts[1], known ? given.child(1) : DataType.NULL, variables));
  }

  private static String[] parts(String pattern) {
    return pattern.substring(pattern.indexOf('<') + 1, pattern.length() - 1).split(",", -1);
  }
}
