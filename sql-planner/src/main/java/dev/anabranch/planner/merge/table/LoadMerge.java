package dev.anabranch.planner.merge.table;

import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Merges the records of what was loaded. A source that both sides loaded would arrive twice. */
final class LoadMerge {
  private LoadMerge() {}

  static Loads merge(TableVersions versions) {
    Loads original = versions.base().entry().loads();
    Loads kept = versions.ours().entry().loads();
    if (original.equals(versions.theirs().entry().loads())) {
      return kept;
    } else if (original.equals(kept)) {
      return versions.theirs().entry().loads();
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
        .min(Comparator.naturalOrder())
        .ifPresent(
            source -> {
              throw new Conflict(
                  ours.containsKey(source) && theirs.containsKey(source)
                      ? "both sides loaded from " + source
                      : "one side loaded from " + source + ", and the other forgot that it had");
            });
    requireOtherFiles(arriving, base, ours);
    if (forgotten.isEmpty()) {
      return kept.with(arriving);
    }
    ours.keySet().removeAll(forgotten);
    return Loads.NONE.with(ours).with(arriving);
  }

  /** One file has two locations if the project was moved between the two loads. */
  private static void requireOtherFiles(
      Map<String, Load> arriving, Map<String, Load> base, Map<String, Load> ours) {
    Set<String> paths = new HashSet<>();
    ours.forEach(
        (source, load) -> {
          if (load.relativePath() != null && !load.equals(base.get(source))) {
            paths.add(load.relativePath());
          }
        });
    arriving.forEach(
        (source, load) -> {
          if (paths.contains(load.relativePath())) {
            throw new Conflict("both sides loaded from " + source);
          }
        });
  }
}
