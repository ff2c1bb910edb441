package dev.anabranch.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.HashedObjects.Found;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TableHandle;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.type.Micros;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and writes commits and their trees. Neither is ever changed or deleted. */
public final class CommitStore {
  private static final String ALIASES = "aliases/";
  private static final int SMALL_COMMIT_BYTES = 4096;

  private final ObjectStore store;
  private final HashedObjects objects;
  private final TrieStore<TreeValue> trees;
  private final ObjectCache<Commit> cache;

  public CommitStore(ObjectStore store, HashedObjects objects) {
    this.store = store;
    this.objects = objects;
    this.trees =
        new TrieStore<>(
            objects,
            TreeValue.class,
            (batch, key, value) -> {
              if (value.entry() instanceof TableEntry table) {
                addObjectsOf(table.handle(), batch);
              }
            },
            TreeValue::hasForeignKeys);
    this.cache = new ObjectCache<>("commits", objects, Kind.COMMIT, CommitStore::parse);
  }

  public Commit read(Hash hash) {
    return cache.read(hash);
  }

  private static Commit parse(Hash hash, Found found) {
    Commit.Content content = Json.read(found.content(), Commit.Content.class, found.location());
    Long own = found.began() == Commit.RECEIVED ? null : content.began();
    return new Commit(hash, content, Objects.requireNonNullElse(own, found.began()));
  }

  /** A node of a tail, checked against its hash. */
  public byte[] readTail(Hash hash) {
    return objects.read(Kind.TAIL, hash).content();
  }

  /** Empty once a vacuum has taken it out of its record. */
  public Optional<StoredPredicate> findPredicate(Hash hash) {
    try {
      Found found = objects.read(Kind.PREDICATE, hash);
      return Optional.of(Json.read(found.content(), StoredPredicate.class, found.location()));
    } catch (AnabranchException e) {
      if (e.state() != SqlState.MISSING_FILE) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Records that {@code stored} holds the state of the Nessie commit {@code name}. */
  public void alias(Hash name, Commit stored) {
    store.put(ALIASES + name, stored.hash().hex().getBytes(UTF_8));
  }

  public Optional<Commit> findAlias(Hash name) {
    return store
        .find(ALIASES + name)
        .map(content -> new String(content, UTF_8))
        .filter(Hash::isFullHash)
        .map(hex -> read(new Hash(hex)));
  }

  /** The commits whose hashes start with these lower-case hex digits. */
  public List<Hash> startingWith(String digits) {
    return objects.commitsStartingWith(digits);
  }

  /** The commit's state, for work that begins at this log number. */
  public CatalogState stateOf(Commit commit, long began) {
    return new CatalogState(entriesOf(commit), List.of(), began, Set.of(commit));
  }

  public CatalogState emptyState() {
    return new CatalogState(new TreeEntries(trees.empty(), Overlay.EMPTY), List.of(), 0, Set.of());
  }

  /**
   * Stores the draft in loose files, as a child of {@code head} or as a first commit. It gets no
   * overlay, so any driver can read it. No ref moves.
   */
  public Commit write(@Nullable Commit head, CommitDraft draft, String author) {
    ObjectBatch batch = new ObjectBatch();
    Commit commit =
        add(head, draft, draft.state().tree().folded(), draft.state().changes(), 0, author, batch);
    objects.writeLoose(batch.objects());
    return commit;
  }

  /** Adds the commit, and all that it needs, to the batch. It can be read at once. */
  public Commit write(@Nullable Commit head, CommitDraft draft, String author, ObjectBatch batch) {
    List<TableChange> changes = new ArrayList<>(draft.state().changes());
    changes.replaceAll(change -> StoredPredicate.moveOut(change, batch));
    return add(
        head,
        draft,
        draft.state().tree(),
        List.copyOf(changes),
        draft.state().began(),
        author,
        batch);
  }

  private Commit add(
      @Nullable Commit head,
      CommitDraft draft,
      TreeEntries entries,
      List<TableChange> changes,
      long began,
      String author,
      ObjectBatch batch) {
    List<Hash> parents = new ArrayList<>(2);
    long generation = 0;
    long time = Micros.of(Instant.now());
    for (Commit parent : Arrays.asList(head, draft.merged())) {
      if (parent != null) {
        parents.add(parent.hash());
        generation = Math.max(generation, parent.generation() + 1);
        // Hosts' clocks differ, and AS OF needs times that rise along a history.
        time = Math.max(time, parent.content().time() + 1);
      }
    }
    Commit.Content content =
        new Commit.Content(
            List.copyOf(parents),
            generation,
            head == null
                ? null
                : head.ancestry()
                    .ofChild(head.hash(), parents.size() > 1, () -> changedKeys(head, entries)),
            null,
            author,
            time,
            draft.message(),
            entries.trie().save(batch),
            entries.overlay().slots().isEmpty() ? null : entries.overlay(),
            changes,
            draft.picked(),
            draft.reverted(),
            draft.checksSkipped(),
            draft.squash());
    entries.overlay().slots().forEach(slot -> addObjectsOf(slot.handle, batch));
    for (TableChange change : draft.state().changes()) {
      addTail(change.start().tail(), batch);
      addTail(change.end().tail(), batch);
    }
    byte[] json = Json.write(content);
    Commit commit = new Commit(batch.add(Kind.COMMIT, json, began), content, began);
    parents.forEach(batch::refer);
    commit.ancestry().skips().forEach(batch::refer);
    commit.picked().ifPresent(batch::refer);
    commit.reverted().ifPresent(batch::refer);
    if (store.isInMemory() && json.length <= SMALL_COMMIT_BYTES) {
      cache.putBriefly(commit.hash(), commit, batch);
    } else {
      cache.put(commit.hash(), commit, json, batch);
    }
    return commit;
  }

  private List<String> changedKeys(Commit parent, TreeEntries entries) {
    return entriesOf(parent).diff(entries).stream().map(Trie.Difference::key).toList();
  }

  private TreeEntries entriesOf(Commit commit) {
    Overlay overlay = Objects.requireNonNullElse(commit.content().overlay(), Overlay.EMPTY);
    return new TreeEntries(trees.at(commit.content().tree()), overlay);
  }

  private static void addObjectsOf(TableHandle handle, ObjectBatch batch) {
    if (handle instanceof MetadataPointer pointer) {
      addTail(pointer.tail(), batch);
    }
  }

  /** Adds the nodes of the tail that exist only in memory, each after the one that it follows. */
  private static void addTail(@Nullable TailPointer newest, ObjectBatch batch) {
    Deque<Runnable> additions = new ArrayDeque<>(2);
    for (TailPointer node = newest; node != null; ) {
      Hash hash = new Hash(node.hash());
      TailPointer.Unsaved unsaved = node.unsaved();
      if (unsaved == null || batch.find(hash) != null) {
        batch.refer(hash);
        break;
      }
      node = unsaved.previous();
      Hash parent = node == null ? null : new Hash(node.hash());
      additions.push(() -> batch.addTail(hash, unsaved.content(), parent, unsaved::landed));
    }
    additions.forEach(Runnable::run);
  }

  /** An object's bytes, checked against its hash. */
  public byte[] bytesOf(Kind kind, Hash hash) {
    return objects.read(kind, hash).content();
  }
}
