package dev.anabranch.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A persistent map, stored as a Merkle hash trie. At depth d, byte d of a key's SHA-256 picks one
 * of 32 slots, and a subtree of at most 32 entries is a single leaf. The shape depends only on the
 * keys, so equal maps have equal root hashes.
 *
 * <p>An update copies the path to one leaf and shares the rest. Here a key in leaf B changes:
 *
 * <pre>
 *      root      root'
 *     /    \    /    \
 *    B      A, C      B'
 * </pre>
 *
 * <p>Saving writes only root' and B'. A diff of the two roots skips A and C, whose hashes are
 * equal, so it costs as much as the change and not as the map.
 */
public final class Trie<V> {
  /**
   * Keys with this prefix share an extra slot of the root. Schemas, sequences, checks and pipes use
   * it, so that they can be listed without reading every table's entry.
   */
  private static final String SEPARATE_PREFIX = "#";

  private static final int LEAF_ENTRIES = 32;
  private static final int SLOTS = 32;

  private final TrieStore<V> store;
  private final @Nullable Node<V> built;
  private final @Nullable Hash hash;

  /**
   * A leaf has only entries, and an inner node only children. {@code size} counts all keys below.
   */
  record Node<V>(
      int size,
      Map<String, V> entries,
      Map<Integer, Trie<V>> children,
      AtomicReference<@Nullable List<V>> marked) {
    Node(int size, Map<String, V> entries, Map<Integer, Trie<V>> children) {
      this(size, entries, children, new AtomicReference<>());
    }

    boolean isLeaf() {
      return children.isEmpty();
    }
  }

  /** A key whose value differs between two tries. Null means absent. */
  public record Difference<V>(String key, @Nullable V before, @Nullable V after) {}

  Trie(TrieStore<V> store, @Nullable Hash hash, @Nullable Node<V> built) {
    this.store = store;
    this.hash = hash;
    this.built = built;
  }

  static <V> Trie<V> leaf(TrieStore<V> store, Map<String, V> entries) {
    return new Trie<>(store, null, new Node<>(entries.size(), entries, Map.of()));
  }

  private Node<V> node() {
    return built != null ? built : store.read(requireNonNull(hash));
  }

  public Optional<V> get(String key) {
    Node<V> node = node();
    for (int depth = 0; !node.isLeaf(); depth++) {
      node = child(node, slot(key, depth)).node();
    }
    return Optional.ofNullable(node.entries().get(key));
  }

  /** This map with the key set, or removed if the value is null. */
  public Trie<V> with(String key, @Nullable V value) {
    return Objects.equals(get(key).orElse(null), value) ? this : with(key, value, 0);
  }

  private Trie<V> with(String key, @Nullable V value, int depth) {
    Node<V> node = node();
    if (node.isLeaf()) {
      Map<String, V> entries = new HashMap<>(node.entries());
      entries.compute(key, (same, old) -> value);
      return of(entries, depth);
    }
    int slot = slot(key, depth);
    Trie<V> before = child(node, slot);
    Trie<V> after = before.with(key, value, depth + 1);
    Map<Integer, Trie<V>> children = new HashMap<>(node.children());
    children.compute(slot, (same, old) -> after.node().size() == 0 ? null : after);
    int size = node.size() - before.node().size() + after.node().size();
    Trie<V> changed = new Trie<>(store, null, new Node<>(size, Map.of(), children));
    return size > LEAF_ENTRIES ? changed : leaf(store, changed.toMap());
  }

  private Trie<V> of(Map<String, V> entries, int depth) {
    if (entries.size() <= LEAF_ENTRIES) {
      return leaf(store, entries);
    }
    Map<Integer, Map<String, V>> bySlot = new HashMap<>();
    entries.forEach(
        (key, value) ->
            bySlot.computeIfAbsent(slot(key, depth), slot -> new HashMap<>()).put(key, value));
    Map<Integer, Trie<V>> children = new HashMap<>();
    bySlot.forEach((slot, part) -> children.put(slot, of(part, depth + 1)));
    return new Trie<>(store, null, new Node<>(entries.size(), Map.of(), children));
  }

  private Trie<V> child(Node<V> node, int slot) {
    Trie<V> child = node.children().get(slot);
    return child == null ? store.empty() : child;
  }

  private static int slot(String key, int depth) {
    return depth == 0 && key.startsWith(SEPARATE_PREFIX)
        ? SLOTS
        : Hash.sha256(key.getBytes(UTF_8))[depth] & (SLOTS - 1);
  }

  /** Every entry, in order of key. This reads the whole trie. */
  public SortedMap<String, V> toMap() {
    SortedMap<String, V> all = new TreeMap<>();
    addTo(all);
    return all;
  }

  /** The entries whose keys start with {@link #SEPARATE_PREFIX}, in order of key. */
  SortedMap<String, V> separateEntries() {
    SortedMap<String, V> found = (node().isLeaf() ? this : child(node(), SLOTS)).toMap();
    found.keySet().removeIf(key -> !key.startsWith(SEPARATE_PREFIX));
    return found;
  }

  /** The values that the store marks. Subtrees with none are not read, and each node remembers. */
  List<V> marked() {
    Node<V> node = node();
    List<V> found = node.marked().get();
    if (found == null) {
      found =
          Stream.concat(
                  new TreeMap<>(node.entries())
                      .values().stream().filter(requireNonNull(store.marks)),
                  new TreeMap<>(node.children())
                      .values().stream().flatMap(child -> child.marked().stream()))
              .toList();
      node.marked().set(found);
    }
    return found;
  }

  private void addTo(Map<String, V> all) {
    Node<V> node = node();
    all.putAll(node.entries());
    node.children().values().forEach(child -> child.addTo(all));
  }

  /** Whether the two are known to be equal without reading either. */
  boolean isSameAs(Trie<V> other) {
    return this == other || (hash != null && hash.equals(other.hash));
  }

  /** How {@code other} differs from this, in order of key. */
  public List<Difference<V>> diff(Trie<V> other) {
    List<Difference<V>> differences = new ArrayList<>();
    diff(other, differences);
    differences.sort(Comparator.comparing(Difference::key));
    return differences;
  }

  private void diff(Trie<V> other, List<Difference<V>> differences) {
    if (isSameAs(other)) {
      return;
    }
    Node<V> mine = node();
    Node<V> theirs = other.node();
    if (!mine.isLeaf() && !theirs.isLeaf()) {
      for (int slot = 0; slot <= SLOTS; slot++) {
        child(mine, slot).diff(child(theirs, slot), differences);
      }
      return;
    }
    Map<String, V> added = other.toMap();
    toMap()
        .forEach(
            (key, before) -> {
              V after = added.remove(key);
              if (!before.equals(after)) {
                differences.add(new Difference<>(key, before, after));
              }
            });
    added.forEach((key, after) -> differences.add(new Difference<>(key, null, after)));
  }

  /** How many entries are in nodes that exist only in memory. */
  long unsavedEntries() {
    return built == null
        ? 0
        : built.entries().size()
            + built.children().values().stream().mapToLong(Trie::unsavedEntries).sum();
  }

  /** Adds the nodes that were not read from the store to the batch, and returns the root's hash. */
  public Hash save(ObjectBatch batch) {
    if (hash != null) {
      batch.refer(hash);
      return hash;
    }
    // The hash is not remembered in this object, because the batch may never be stored.
    Node<V> node = node();
    Map<Integer, Hash> children = new HashMap<>();
    node.children().forEach((slot, child) -> children.put(slot, child.save(batch)));
    Integer marked = store.marks == null || node.isLeaf() ? null : marked().size();
    return store.write(
        new TrieStore.Stored<>(node.size(), node.entries(), children, marked), batch);
  }

  /**
   * Passes on the hashes of its stored nodes, children first, but for those that {@code other} has.
   */
  void forEachNodeNotIn(Trie<V> other, Consumer<Hash> action) {
    if (!isSameAs(other)) {
      Node<V> theirs = other.node();
      node()
          .children()
          .forEach((slot, child) -> child.forEachNodeNotIn(other.child(theirs, slot), action));
      action.accept(requireNonNull(hash));
    }
  }
}
