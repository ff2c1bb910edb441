package dev.anabranch.storage.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.memory.HeapCache.Weighed;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.WriteGroup;
import dev.anabranch.storage.type.Micros;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes commits and their trees. Neither is ever changed or deleted. */
public final class CommitStore {

  private static final String ALIASES = "aliases/";

  private final HashedFolder folder;
  private final HashedFolder tailFolder;
  private final IoPool ioPool;
  private final TrieStore<CatalogEntry> trees;
  private final HeapCache<Hash, Commit> cache = new HeapCache<>("commits");

  public CommitStore(ObjectStore store, IoPool ioPool) {
    this.ioPool = ioPool;
    this.folder = new HashedFolder(store, "commits");
    this.tailFolder = new HashedFolder(store, "tails");
    this.trees = new TrieStore<>(store, CatalogEntry.class);
  }

  public Commit read(Hash hash) {
    return cache.get(
        hash,
        key -> {
          byte[] json = folder.read(key);
          Commit.Content content = Json.read(json, Commit.Content.class, folder.locationOf(key));
          return new Weighed<>(new Commit(key, content), Json.heapBytes(json));
        });
  }

  /** A node of a tail, checked against its hash. */
  public byte[] readTail(Hash hash) {
    return tailFolder.read(hash);
  }

  /** Records that {@code stored} holds the state of the Nessie commit {@code name}. */
  public void alias(Hash name, Commit stored) {
    folder.store().put(ALIASES + name, stored.hash().hex().getBytes(UTF_8));
  }

  public Optional<Commit> findAlias(Hash name) {
    return folder
        .store()
        .find(ALIASES + name)
        .map(content -> new String(content, UTF_8))
        .filter(Hash::isFullHash)
        .map(hex -> read(new Hash(hex)));
  }

  /** The commits whose hashes start with these lower-case hex digits. */
  public List<Hash> startingWith(String digits) {
    return folder.startingWith(digits);
  }

  /** The commit's state, for work that begins at this log number. */
  public CatalogState stateOf(Commit commit, long began) {
    return new CatalogState(
        new TreeEntries(trees.at(commit.content().tree())), List.of(), began, Set.of(commit));
  }

  public CatalogState emptyState() {
    return new CatalogState(new TreeEntries(trees.empty()), List.of(), 0, Set.of());
  }

  /** Stores the draft as a child of {@code head}, or as a first commit. No ref moves. */
  public Commit write(@Nullable Commit head, CommitDraft draft, String author) {
    List<Hash> parents = new ArrayList<>();
    long generation = 0;
    long time = Micros.of(Instant.now());
    for (Commit parent : Stream.of(head, draft.merged()).filter(Objects::nonNull).toList()) {
      parents.add(parent.hash());
      generation = Math.max(generation, parent.generation() + 1);
      // Hosts' clocks differ, and AS OF needs times that rise along a history.
      time = Math.max(time, parent.content().time() + 1);
    }
    WriteGroup group = new WriteGroup(folder.store(), ioPool);
    Commit.Content content =
        new Commit.Content(
            List.copyOf(parents),
            generation,
            draft.state().began(),
            author,
            time,
            draft.message(),
            draft.state().save(group),
            draft.state().changes(),
            draft.picked(),
            draft.reverted(),
            draft.checksSkipped());
    byte[] json = Json.write(content);
    Commit commit = new Commit(folder.in(group).write(json), content);
    List<TailPointer.Unsaved> tails =
        head == null
            ? List.of()
            : draft.state().unsavedTails(stateOf(head, 0)).stream()
                .flatMap(pointer -> Stream.ofNullable(pointer.unsaved()))
                .toList();
    tails.forEach(node -> tailFolder.in(group).write(node.content()));
    group.await();
    tails.forEach(TailPointer.Unsaved::landed);
    cache.put(commit.hash(), commit, Json.heapBytes(json));
    return commit;
  }
}
