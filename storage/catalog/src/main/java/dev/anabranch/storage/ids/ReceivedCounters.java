package dev.anabranch.storage.ids;

import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The counters of sequences and identities that another warehouse created. That one counts on from
 * where it is, and cannot be asked for a block of values, so every other begins far from it, at a
 * random place: in the third quarter of the values that are left.
 */
public final class ReceivedCounters {
  private static final String KEYS = "received/";

  /** Keeps a BIGINT within what JavaScript and spreadsheets hold exactly. */
  private static final long MOST_STEPS = 1L << 44;

  private ReceivedCounters() {}

  /** The keys of the entry's counters. */
  public static Set<String> countersOf(@Nullable CatalogEntry entry) {
    Set<String> keys = new HashSet<>();
    if (entry instanceof SequenceEntry sequence) {
      keys.add(sequence.sequence().counterKey(sequence.counter()));
    } else if (entry instanceof TableEntry table) {
      table
          .definition()
          .identities()
          .forEach((fieldId, identity) -> keys.add(identity.counterKey(table.counterOf(fieldId))));
    }
    return keys;
  }

  /** The keys and values that tell {@code target} where the creators of these counters are. */
  public static Map<String, String> notes(Set<String> counters, LogState source, LogState target) {
    Map<String, String> notes = new HashMap<>();
    for (String counter : counters) {
      if (valueIn(target, counter) == null) {
        notes.put(
            KEYS + counter,
            source.values().get(KEYS + counter).or(() -> source.values().get(counter)).orElse("0"));
      }
    }
    return notes;
  }

  /** The counter's value or, until this warehouse draws from it, that of its creator. */
  static @Nullable String valueIn(LogState state, String counter) {
    return state.values().get(counter).or(() -> state.values().get(KEYS + counter)).orElse(null);
  }

  /** Where a counter that has no value begins. */
  static CounterValue startOf(String counter, Sequence sequence, int bits, LogState state) {
    String received = state.values().get(KEYS + counter).orElse(null);
    CounterValue creator = CounterValue.parse(received, sequence);
    long from = creator.position().value();
    long rest = Math.min(MOST_STEPS, sequence.stepsLeft(from));
    long most = Long.MAX_VALUE >> (Long.SIZE - bits);
    long fitting =
        new Sequence(from, sequence.step(), -most, most, false, null, false, null).stepsLeft(from);
    rest = fitting == 0 ? rest : Math.min(rest, fitting);
    if (received == null || sequence.cycle() || rest < 4) {
      return creator;
    }
    long steps = rest / 2 + ThreadLocalRandom.current().nextLong(rest / 4);
    return new CounterValue(new Sequence.Position(from + steps * sequence.step(), true), 0);
  }
}
