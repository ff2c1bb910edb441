package dev.anabranch.engine.function;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** SQL's order for Java values of one type, nulls last. Two values are the same if it gives 0. */
public final class ValueOrder implements Comparator<@Nullable Object> {
  private final Vector pair;

  public ValueOrder(DataType type) {
    this.pair = new Vector(type);
  }

  @Override
  public int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    pair.reset(2);
    Values.set(pair, 0, left);
    Values.set(pair, 1, right);
    return Ordering.compare(pair, 0, pair, 1);
  }

  /** The distinct values, in order of first occurrence. */
  public List<@Nullable Object> distinct(Collection<?> values) {
    Set<@Nullable Object> seen = new TreeSet<>(this);
    List<@Nullable Object> result = new ArrayList<>(values);
    result.removeIf(value -> !seen.add(value));
    return result;
  }

  /** A map of these keys, which must differ and not be null. */
  public Map<Object, @Nullable Object> map(List<?> keys, List<?> values) {
    if (keys.size() != values.size()) {
      throw SqlState.INVALID_ARGUMENT.error("A map needs as many values as keys.");
    } else if (distinct(keys).size() < keys.size()) {
      throw SqlState.INVALID_ARGUMENT.error("A map cannot have one key twice.");
    }
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i) == null) {
        throw SqlState.NULL_NOT_ALLOWED.error("A map's key cannot be null.");
      }
      map.put(keys.get(i), values.get(i));
    }
    return map;
  }
}
