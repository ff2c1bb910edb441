package dev.anabranch.engine.expression;

import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.aggregate.BasicAggregates;
import dev.anabranch.engine.function.aggregate.CollectingAggregates;
import dev.anabranch.engine.function.aggregate.Statistics;
import dev.anabranch.engine.function.aggregate.WindowFunctions;
import dev.anabranch.engine.function.analytic.DialectFunctions;
import dev.anabranch.engine.function.operator.Operators;
import dev.anabranch.engine.function.scalar.ArrayFunctions;
import dev.anabranch.engine.function.scalar.ConditionalFunctions;
import dev.anabranch.engine.function.scalar.EncodingFunctions;
import dev.anabranch.engine.function.scalar.JsonFunctions;
import dev.anabranch.engine.function.scalar.MathFunctions;
import dev.anabranch.engine.function.scalar.NetworkFunctions;
import dev.anabranch.engine.function.scalar.RegexFunctions;
import dev.anabranch.engine.function.scalar.SessionFunctions;
import dev.anabranch.engine.function.scalar.TextFunctions;
import dev.anabranch.engine.function.scalar.TimeFunctions;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Loads families of functions in order of popularity, until it finds the name it was asked for. */
final class Registry {
  private static final Map<String, Declaration> BY_NAME = new ConcurrentHashMap<>();
  private static final List<Family> LOADED = new ArrayList<>();

  private Registry() {}

  static @Nullable Declaration find(String name) {
    boolean more = true;
    while (more && !BY_NAME.containsKey(name)) {
      more = loadNext();
    }
    return BY_NAME.get(name);
  }

  static synchronized List<Family> families() {
    boolean more = true;
    while (more) {
      more = loadNext();
    }
    return List.copyOf(LOADED);
  }

  private static synchronized boolean loadNext() {
    Family family = declare(LOADED.size());
    if (family == null) {
      return false;
    }
    LOADED.add(family);
    for (Declaration declaration : family.declarations()) {
      for (String name : declaration.names()) {
        if (BY_NAME.putIfAbsent(name, declaration) != null) {
          throw SqlState.INTERNAL.error("The function '%s' is declared twice.", name);
        }
      }
    }
    return true;
  }

  private static @Nullable Family declare(int position) {
    return switch (position) {
      case 0 -> Operators.family();
      case 1 -> BasicAggregates.family();
      case 2 -> MathFunctions.family();
      case 3 -> TextFunctions.family();
      case 4 -> TimeFunctions.family();
      case 5 -> ConditionalFunctions.family();
      case 6 -> SessionFunctions.family();
      case 7 -> WindowFunctions.family();
      case 8 -> Statistics.family();
      case 9 -> CollectingAggregates.family();
      case 10 -> ArrayFunctions.family();
      case 11 -> RegexFunctions.family();
      case 12 -> EncodingFunctions.family();
      case 13 -> JsonFunctions.family();
      case 14 -> NetworkFunctions.family();
      case 15 -> DialectFunctions.family();
      default -> null;
    };
  }
}
