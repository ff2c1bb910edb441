package dev.anabranch.storage.commit;

import com.fasterxml.jackson.databind.JavaType;
import dev.anabranch.storage.commit.HashedObjects.Found;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads and writes the nodes of tries whose values have one type. */
public final class TrieStore<V> {
  /** Tells a batch of the objects that an entry of a new leaf names. */
  interface References<V> {
    void addTo(ObjectBatch batch, String key, V value);
  }

  /** {@code marked} counts the marked values below an inner node. Format 1 lacks it. */
  record Stored<V>(
      int size, Map<String, V> entries, Map<Integer, Hash> children, @Nullable Integer marked) {}

  private final JavaType storedType;
  private final References<V> references;
  final @Nullable Predicate<V> marks;
  private final ObjectCache<Trie.Node<V>> cache;

  /** {@code marks} chooses the values that {@link Trie#marked} finds. */
  TrieStore(
      HashedObjects objects,
      Class<V> valueType,
      References<V> references,
      @Nullable Predicate<V> marks) {
    this.marks = marks;
    this.storedType = Json.typeOf(Stored.class, valueType);
    this.references = references;
    this.cache = new ObjectCache<>("trie nodes", objects, Kind.NODE, (hash, found) -> parse(found));
  }

  /** For tries of text, in whose keys and values any word may be an object's hash. */
  public static TrieStore<String> ofText(HashedObjects objects) {
    return new TrieStore<>(
        objects,
        String.class,
        (batch, key, value) -> {
          batch.referToWords(key);
          batch.referToWords(value);
        },
        null);
  }

  public Trie<V> empty() {
    return Trie.leaf(this, Map.of());
  }

  public Trie<V> at(Hash root) {
    return new Trie<>(this, root, null);
  }

  Trie.Node<V> read(Hash hash) {
    return cache.read(hash);
  }

  @SuppressWarnings("unchecked") // storedType is Stored<V>.
  private Trie.Node<V> parse(Found found) {
    return link((Stored<V>) Json.read(found.content(), storedType, found.location()));
  }

  Hash write(Stored<V> stored, ObjectBatch batch) {
    stored.entries().forEach((key, value) -> references.addTo(batch, key, value));
    byte[] json = Json.write(stored, storedType);
    Hash hash = batch.add(Kind.NODE, json, 0);
    cache.put(hash, link(stored), json, batch);
    return hash;
  }

  private Trie.Node<V> link(Stored<V> stored) {
    Map<Integer, Trie<V>> children = new HashMap<>();
    stored.children().forEach((slot, child) -> children.put(slot, at(child)));
    Trie.Node<V> node = new Trie.Node<>(stored.size(), stored.entries(), children);
    if (Objects.equals(stored.marked(), 0)) {
      node.marked().set(List.of());
    }
    return node;
  }
}
