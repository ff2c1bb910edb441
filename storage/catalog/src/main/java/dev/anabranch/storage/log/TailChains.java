package dev.anabranch.storage.log;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.commit.ObjectBatch;
import dev.anabranch.storage.memory.HeapCache;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * On a remote store, a tail lists the records that hold its ancestors. A reader that has to follow
 * the chain then fetches them all at once, and not one round trip after another.
 */
final class TailChains {
  private static final int LONGEST = 128;
  private static final int NUMBER_BYTES = 24;

  private final RecordCache records;

  /** For each tail, its own record and then those of its ancestors. */
  private final HeapCache<Hash, List<Long>> chains = new HeapCache<>("tail chains");

  /** For a record, the rest of the last chain that was seen to lead to it. */
  private final HeapCache<Long, List<Long>> ahead = new HeapCache<>("tail chains");

  TailChains(RecordCache records) {
    this.records = records;
  }

  /** The {@link PackedObject#earlier} of a tail of the batch that will be record {@code number}. */
  @Nullable List<Long> earlier(ObjectBatch.NewObject tail, ObjectBatch batch, long number) {
    Hash parent = tail.parent();
    while (parent != null && batch.find(parent) != null) {
      parent = requireNonNull(batch.find(parent)).parent();
    }
    List<Long> chain = parent == null ? null : chains.find(parent);
    if (chain == null) {
      return null;
    }
    List<Long> distances = new ArrayList<>();
    long previous = number;
    for (long record : chain.subList(0, Math.min(LONGEST, chain.size()))) {
      distances.add(previous - record);
      previous = record;
    }
    return distances;
  }

  /** Notes the tails of a record that has landed, for their children. */
  void note(LogRecord record) {
    for (PackedObject object : record.objects()) {
      if (object.is(Kind.TAIL)) {
        note(object, record.number());
      }
    }
  }

  private List<Long> note(PackedObject tail, long number) {
    List<Long> chain = new ArrayList<>(List.of(number));
    if (tail.earlier() != null) {
      tail.earlier().forEach(distance -> chain.add(chain.get(chain.size() - 1) - distance));
    }
    chains.put(tail.hash(), chain, (long) NUMBER_BYTES * chain.size());
    return chain;
  }

  /** Fetches nothing yet: the reader may have the rest of the chain already. */
  void afterReading(PackedObject tail, long number) {
    List<Long> chain = note(tail, number);
    if (chain.size() > 1) {
      ahead.put(chain.get(1), chain.subList(1, chain.size()), (long) NUMBER_BYTES * chain.size());
    }
  }

  void beforeReading(long number) {
    List<Long> chain = records.contains(number) ? null : ahead.find(number);
    if (chain != null) {
      records.prefetch(chain);
    }
  }
}
