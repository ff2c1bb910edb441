package dev.anabranch.database.merge.shape;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Merges sequences and identities that a branch has restarted. The merged one uses that branch's
 * counter, moved past the target's: a merge never makes a branch repeat its own values.
 */
public final class Restarts {
  private Restarts() {}

  /** The options merge as any definition does. Two restarts are no conflict. */
  public static @Nullable Sequence merged(ThreeWay<Sequence> versions, String what) {
    Sequence options = versions.map(sequence -> sequence.withRestart(null)).merged(what);
    ThreeWay<Sequence.Restart> restarts =
        versions.flatMap(sequence -> Optional.ofNullable(sequence.restart()));
    boolean theirsRestarted = !Objects.equals(restarts.base(), restarts.theirs());
    return options == null
        ? null
        : options.withRestart(theirsRestarted ? restarts.theirs() : restarts.ours());
  }

  /** Moves each counter that {@code merged} has in place of one of ours. */
  public static void catchUp(CatalogState ours, CatalogState merged, Counters counters) {
    Map<String, Sequence> before = new HashMap<>();
    Map<String, Sequence> after = new HashMap<>();
    for (Trie.Difference<CatalogEntry> difference : ours.diff(merged)) {
      collect(difference.before(), before);
      collect(difference.after(), after);
    }
    after.forEach(
        (counter, sequence) -> {
          Sequence old = before.get(counter);
          if (old != null && !Objects.equals(old.restart(), sequence.restart())) {
            advance(counter, sequence, counter, old, counters);
          }
        });
  }

  /** Moves a counter past the values that another has given out. */
  public static void advance(
      String counter, Sequence sequence, String otherCounter, Sequence other, Counters counters) {
    Sequence.Position reached = counters.position(other.counterKey(otherCounter), other);
    if (reached.called() && Long.signum(other.step()) == Long.signum(sequence.step())) {
      counters.set(sequence.counterKey(counter), sequence, reached, false);
    }
  }

  private static void collect(@Nullable CatalogEntry entry, Map<String, Sequence> byCounter) {
    if (entry instanceof SequenceEntry sequence) {
      byCounter.put(sequence.counter(), sequence.sequence());
    } else if (entry instanceof TableEntry table) {
      table
          .definition()
          .identities()
          .forEach((fieldId, identity) -> byCounter.put(table.counterOf(fieldId), identity));
    }
  }
}
