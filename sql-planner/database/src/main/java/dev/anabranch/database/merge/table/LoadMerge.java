package dev.anabranch.database.merge.table;

import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The merge of a table's load history: the files and sources that it has loaded.
 *
 * @param loadedByBoth a source that both sides loaded up to the same point, if any. Its rows would
 *     be duplicated, unless an overwrite makes them count once.
 */
record LoadMerge(Loads loads, @Nullable String loadedByBoth) {
  static LoadMerge of(TableVersions versions) {
    Loads original = versions.base().entry().loads();
    Loads kept = versions.ours().entry().loads();
    if (original.equals(versions.theirs().entry().loads())) {
      return new LoadMerge(kept, null);
    } else if (original.equals(kept)) {
      return new LoadMerge(versions.theirs().entry().loads(), null);
    }
    Map<String, Load> base = versions.base().loads();
    Map<String, Load> ours = versions.ours().loads();
    Map<String, Load> theirs = versions.theirs().loads();
    Map<String, Load> arriving = new HashMap<>(theirs);
    arriving.entrySet().removeAll(base.entrySet());
    Set<String> forgotten = new HashSet<>(base.keySet());
    forgotten.removeAll(theirs.keySet());
    forgotten.retainAll(ours.keySet());

    Stream.concat(arriving.keySet().stream(), forgotten.stream())
        .filter(source -> !Objects.equals(base.get(source), ours.get(source)))
        .filter(source -> !ours.containsKey(source) || !theirs.containsKey(source))
        .min(Comparator.naturalOrder())
        .ifPresent(
            source -> {
              throw new Conflict(
                  "one side loaded from " + source + ", and the other forgot that it had");
            });
    String common = firstInCommon(arriving, base, ours);
    if (forgotten.isEmpty()) {
      return new LoadMerge(kept.with(arriving), common);
    }
    ours.keySet().removeAll(forgotten);
    return new LoadMerge(Loads.NONE.with(ours).with(arriving), common);
  }

  /** Throws a {@link Conflict} if both sides loaded a source, unless {@code rowsCountOnce}. */
  void requireOnce(BooleanSupplier rowsCountOnce) {
    if (loadedByBoth != null && !rowsCountOnce.getAsBoolean()) {
      throw bothLoaded(loadedByBoth);
    }
  }

  /**
   * The first source that both sides loaded since the base, or null. Files are also matched by
   * relative path, since the project may have moved between the two loads.
   */
  private static @Nullable String firstInCommon(
      Map<String, Load> arriving, Map<String, Load> base, Map<String, Load> ours) {
    Map<String, Load> bySource = new HashMap<>(ours);
    bySource.entrySet().removeAll(base.entrySet());
    Map<String, Load> byPath = new HashMap<>();
    for (Load load : bySource.values()) {
      if (load.relativePath() != null) {
        byPath.put(load.relativePath(), load);
      }
    }
    String first = null;
    for (Map.Entry<String, Load> entry : new TreeMap<>(arriving).entrySet()) {
      Load theirs = entry.getValue();
      Load mine = bySource.getOrDefault(entry.getKey(), byPath.get(theirs.relativePath()));
      if (mine == null) {
        continue;
      }
      if (mine.kind() != theirs.kind() || !mine.mark().equals(theirs.mark())) {
        throw bothLoaded(entry.getKey());
      }
      first = first == null ? entry.getKey() : first;
    }
    return first;
  }

  private static Conflict bothLoaded(String source) {
    return new Conflict("both sides loaded from " + source);
  }
}
