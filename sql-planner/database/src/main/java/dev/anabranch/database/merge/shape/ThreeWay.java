package dev.anabranch.database.merge.shape;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The three versions of something in a three-way merge. Ours is the target's and theirs the
 * source's; null means absent.
 */
public record ThreeWay<T>(@Nullable T base, @Nullable T ours, @Nullable T theirs) {
  public <R> ThreeWay<R> map(Function<T, R> part) {
    return new ThreeWay<>(
        base == null ? null : part.apply(base),
        ours == null ? null : part.apply(ours),
        theirs == null ? null : part.apply(theirs));
  }

  public <R> ThreeWay<R> flatMap(Function<T, Optional<R>> part) {
    return new ThreeWay<>(
        Optional.ofNullable(base).flatMap(part).orElse(null),
        Optional.ofNullable(ours).flatMap(part).orElse(null),
        Optional.ofNullable(theirs).flatMap(part).orElse(null));
  }

  /** The versions that are present, ours first. */
  public Stream<T> present() {
    return Stream.of(ours, theirs, base).filter(Objects::nonNull);
  }

  /** The version of whichever side changed it. Two different changes are a conflict. */
  public @Nullable T merged(String what) {
    if (Objects.equals(base, theirs) || Objects.equals(ours, theirs)) {
      return ours;
    }
    if (Objects.equals(base, ours)) {
      return theirs;
    }
    throw new Conflict(
        ours == null || theirs == null
            ? what + " was dropped on one side and changed on the other"
            : what + (base == null ? " was created on both sides" : " was changed in two ways"));
  }

  /**
   * Merges maps key by key, with our keys first. {@code what} names an entry in a conflict's
   * message.
   */
  static <K, V> Map<K, V> mergedByKey(ThreeWay<Map<K, V>> maps, BiFunction<K, V, String> what) {
    Map<K, V> merged = new LinkedHashMap<>();
    for (K key : maps.present().flatMap(map -> map.keySet().stream()).distinct().toList()) {
      ThreeWay<V> values =
          new ThreeWay<>(get(maps.base, key), get(maps.ours, key), get(maps.theirs, key));
      V value = values.merged(what.apply(key, values.present().findFirst().orElseThrow()));
      if (value != null) {
        merged.put(key, value);
      }
    }
    return merged;
  }

  /** Merges lists whose elements are known by a key. */
  static <K, V> List<V> mergedByKey(
      ThreeWay<List<V>> lists, Function<V, K> key, Function<V, String> what) {
    ThreeWay<Map<K, V>> maps =
        lists.map(
            list -> {
              Map<K, V> byKey = new LinkedHashMap<>();
              list.forEach(element -> byKey.put(key.apply(element), element));
              return byKey;
            });
    return List.copyOf(mergedByKey(maps, (unused, element) -> what.apply(element)).values());
  }

  private static <K, V> @Nullable V get(@Nullable Map<K, V> map, K key) {
    return map == null ? null : map.get(key);
  }
}
