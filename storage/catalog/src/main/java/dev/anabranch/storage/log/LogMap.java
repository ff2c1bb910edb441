package dev.anabranch.storage.log;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.ObjectBatch;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.commit.TrieStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The log's keys and values: the last checkpoint, and the few changes since. Keys that start with
 * {@code #} may be very many, so they have a trie of their own, which listing the refs never reads.
 */
public final class LogMap {
  /** The roots of the two tries. */
  record Checkpoint(Hash keys, @Nullable Hash mappings) {}

  private final TrieStore<String> tries;
  private final @Nullable Checkpoint base;
  private final Map<String, Optional<String>> changes;

  private final Object mappingsStamp;

  LogMap(TrieStore<String> tries) {
    this(tries, null, Map.of(), new Object());
  }

  private LogMap(
      TrieStore<String> tries,
      @Nullable Checkpoint base,
      Map<String, Optional<String>> changes,
      Object mappingsStamp) {
    this.mappingsStamp = mappingsStamp;
    this.tries = tries;
    this.base = base;
    this.changes = changes;
  }

  private static boolean isMapping(String key) {
    return key.startsWith("#");
  }

  private Trie<String> trie(boolean ofMappings) {
    Hash root = base == null ? null : ofMappings ? base.mappings() : base.keys();
    return root == null ? tries.empty() : tries.at(root);
  }

  public Optional<String> get(String key) {
    return changes.containsKey(key) ? changes.get(key) : trie(isMapping(key)).get(key);
  }

  /** The entries whose keys start with the prefix, which is not empty, in order of key. */
  public SortedMap<String, String> startingWith(String prefix) {
    SortedMap<String, String> found = trie(isMapping(prefix)).toMap();
    changes.forEach((key, value) -> found.compute(key, (same, old) -> value.orElse(null)));
    found.keySet().removeIf(key -> !key.startsWith(prefix));
    return found;
  }

  /** For values that are too large for a record, which then holds a trie's hash. */
  public TrieStore<String> tries() {
    return tries;
  }

  LogMap with(List<LogRecord.Update> updates) {
    Map<String, Optional<String>> all = new HashMap<>(changes);
    Object stamp = mappingsStamp;
    for (LogRecord.Update update : updates) {
      all.put(update.key(), Optional.ofNullable(update.to()));
      stamp = isMapping(update.key()) ? new Object() : stamp;
    }
    return new LogMap(tries, base, all, stamp);
  }

  LogMap atCheckpointOf(LogRecord record) {
    Checkpoint checkpoint = new Checkpoint(requireNonNull(record.checkpoint()), record.mappings());
    boolean same =
        Objects.equals(base == null ? null : base.mappings(), record.mappings())
            && !changesMappings();
    return new LogMap(tries, checkpoint, Map.of(), same ? mappingsStamp : new Object());
  }

  /** Two maps with the very same stamp agree in all keys that start with {@code #}. */
  public Object mappingsStamp() {
    return mappingsStamp;
  }

  private boolean changesMappings() {
    return changes.keySet().stream().anyMatch(LogMap::isMapping);
  }

  Checkpoint save(ObjectBatch batch) {
    boolean hasMappings = (base != null && base.mappings() != null) || changesMappings();
    return new Checkpoint(save(false, batch), hasMappings ? save(true, batch) : null);
  }

  private Hash save(boolean ofMappings, ObjectBatch batch) {
    Trie<String> trie = trie(ofMappings);
    for (Map.Entry<String, Optional<String>> change : changes.entrySet()) {
      if (isMapping(change.getKey()) == ofMappings) {
        trie = trie.with(change.getKey(), change.getValue().orElse(null));
      }
    }
    return trie.save(batch);
  }
}
