package dev.anabranch.database.definition;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.metadata.Sequence;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A part of one version of a definition.
 *
 * @param meaning what is compared. Unlike the text, it stays the same when a column that it names
 *     is renamed
 */
record DefinitionPart(String kind, @Nullable String name, String text, Object meaning) {
  /** Collects the parts of one version, and passes over those that it lacks. */
  static final class Parts {
    private final Map<List<String>, DefinitionPart> byName = new LinkedHashMap<>();

    void add(String kind, @Nullable String name, @Nullable String text) {
      if (text != null) {
        add(kind, name, text, text);
      }
    }

    void add(String kind, @Nullable String name, String text, Object meaning) {
      byName.put(
          List.of(kind, requireNonNullElse(name, "")),
          new DefinitionPart(kind, name, text, meaning));
    }

    /**
     * Each restart begins a counter of its own, so a second one at the same value is a change too.
     */
    void addRestart(@Nullable String name, Sequence sequence) {
      Sequence.Restart restart = sequence.restart();
      if (restart != null) {
        add(
            "restart",
            name,
            (restart.from().called() ? "RESTART AFTER " : "RESTART WITH ") + restart.from().value(),
            restart);
      }
    }

    List<DefinitionChange> changesTo(Parts later) {
      List<DefinitionChange> changes = new ArrayList<>();
      Map<List<String>, DefinitionPart> added = new LinkedHashMap<>(later.byName);
      added.keySet().removeAll(byName.keySet());
      byName.forEach(
          (key, old) -> {
            DefinitionPart now = later.byName.get(key);
            if (now == null) {
              changes.add(old.renamedOrRemoved(added.values()));
            } else if (!old.meaning.equals(now.meaning)) {
              changes.add(DefinitionChange.of(old.kind, now.name, old.text, now.text));
            }
          });
      added
          .values()
          .forEach(now -> changes.add(DefinitionChange.of(now.kind, now.name, null, now.text)));
      return changes;
    }
  }

  private static final Set<String> RENAMABLE = Set.of("primary key", "constraint", "index");

  /** Takes its new self out of {@code added}, if it is there under another name. */
  private DefinitionChange renamedOrRemoved(Collection<DefinitionPart> added) {
    for (DefinitionPart now : added) {
      if (RENAMABLE.contains(kind) && kind.equals(now.kind) && meaning.equals(now.meaning)) {
        added.remove(now);
        return DefinitionChange.renamed(
            kind, now.name, requireNonNull(name), requireNonNull(now.name));
      }
    }
    return DefinitionChange.of(kind, name, text, null);
  }
}
