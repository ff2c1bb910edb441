package dev.anabranch.database.transaction;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.KeyRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which foreign keys a transaction checks only at its commit. Keys go by {@code Reference.idOf}.
 * Immutable, so that a savepoint can keep it.
 *
 * @param all what {@code SET CONSTRAINTS ALL} last said, if anything
 * @param named what was said of single keys since
 * @param unchecked for each key whose check was put off, the last state in which it is known to
 *     hold
 */
public record DeferredKeys(
    @Nullable Boolean all, Map<String, Boolean> named, Map<String, CatalogState> unchecked) {
  static final DeferredKeys NONE = new DeferredKeys(null, Map.of(), Map.of());

  public boolean defers(String key, KeyRules.Timing timing) {
    return timing != KeyRules.Timing.NOT_DEFERRABLE
        && named.getOrDefault(
            key, requireNonNullElse(all, timing == KeyRules.Timing.INITIALLY_DEFERRED));
  }

  /** No keys means all. */
  public DeferredKeys setting(List<String> keys, boolean deferred) {
    Map<String, Boolean> changed = new HashMap<>(named);
    keys.forEach(key -> changed.put(key, deferred));
    return keys.isEmpty()
        ? new DeferredKeys(deferred, Map.of(), unchecked)
        : new DeferredKeys(all, changed, unchecked);
  }

  public DeferredKeys puttingOff(String key, CatalogState before) {
    Map<String, CatalogState> changed = new HashMap<>(unchecked);
    changed.putIfAbsent(key, before);
    return new DeferredKeys(all, named, changed);
  }

  public DeferredKeys checked(Set<String> keys) {
    Map<String, CatalogState> changed = new HashMap<>(unchecked);
    changed.keySet().removeAll(keys);
    return new DeferredKeys(all, named, changed);
  }
}
