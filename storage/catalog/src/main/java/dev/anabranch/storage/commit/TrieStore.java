package dev.anabranch.storage.commit;

import com.fasterxml.jackson.databind.JavaType;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.WriteGroup;
import java.util.HashMap;
import java.util.Map;

/** Reads and writes the nodes of tries whose values have one type. */
public final class TrieStore<V> {

  private final HashedFolder folder;
  private final JavaType storedType;
  private final HeapCache<Hash, Trie.Node<V>> cache = new HeapCache<>("trie nodes");

  record Stored<V>(int size, Map<String, V> entries, Map<Integer, Hash> children) {}

  public TrieStore(ObjectStore store, Class<V> valueType) {
    this.folder = new HashedFolder(store, "trees");
    this.storedType = Json.typeOf(Stored.class, valueType);
  }

  public Trie<V> empty() {
    return Trie.leaf(this, Map.of());
  }

  public Trie<V> at(Hash root) {
    return new Trie<>(this, root, null);
  }

  @SuppressWarnings("unchecked") // storedType is Stored<V>.
  Trie.Node<V> read(Hash hash) {
    return cache.get(
        hash,
        key -> {
          byte[] json = folder.read(key);
          Stored<V> stored = (Stored<V>) Json.read(json, storedType, folder.locationOf(key));
          return new Weighed<>(link(stored), Json.heapBytes(json));
        });
  }

  WriteGroup oneAtATime() {
    return new WriteGroup(folder.store(), IoPool.NONE);
  }

  Hash write(Stored<V> stored, WriteGroup group) {
    byte[] json = Json.write(stored, storedType);
    Hash hash = folder.in(group).write(json);
    cache.put(hash, link(stored), Json.heapBytes(json));
    return hash;
  }

  private Trie.Node<V> link(Stored<V> stored) {
    Map<Integer, Trie<V>> children = new HashMap<>();
    stored.children().forEach((slot, child) -> children.put(slot, at(child)));
    return new Trie.Node<>(stored.size(), stored.entries(), children);
  }
}
