package dev.anabranch.storage.nessie;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.HeapCache;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ImmutableCommitMeta;

/**
 * Reads Nessie's commits as {@link Commit}s. A commit is <i>stored</i> if the warehouse has a
 * commit file for it, as for all that the driver makes, and <i>foreign</i> otherwise.
 */
final class CommitLog {
  private static final String MERGED = "anabranch.merged";
  private static final int FIRST_PAGE = 8;
  private static final int FULL_PAGE = 250;
  private static final int COMMIT_BYTES = 1024;
  private static final int PROPERTY_BYTES = 256;

  private final NessieServer server;
  private final CommitStore commits;
  private final Checkpoints checkpoints;
  private final String property;
  private final HeapCache<Hash, CommitMeta> fetched = new HeapCache<>("commits");

  /** Never evicted: computing a foreign commit's generation takes a walk back to a stored one. */
  private final Map<Hash, Foreign> foreign = new ConcurrentHashMap<>();

  private volatile @Nullable Hash nextPage;

  /**
   * A commit with no commit file in the warehouse.
   *
   * @param copyOf if it is a transplant (Nessie's cherry-pick) of a commit of the driver, the hash
   *     of the original's commit file
   * @param anchor the nearest first-parent ancestor, or this commit, that may change what only the
   *     driver stores: a stored commit, a transplant or merge of one, or the start of history. From
   *     the anchor on, Nessie's diff alone gives the state.
   * @param checkpoint the nearest first-parent ancestor, or this commit, that is due a checkpoint
   */
  record Foreign(Commit commit, @Nullable Hash copyOf, Hash anchor, @Nullable Hash checkpoint) {}

  CommitLog(NessieServer server, CommitStore commits, Checkpoints checkpoints, String warehouseId) {
    this.server = server;
    this.commits = commits;
    this.checkpoints = checkpoints;
    this.property = "anabranch." + warehouseId;
    Hash beginning = server.beginning();
    Commit first =
        Commit.foreign(beginning, List.of(), "nessie", server.created(), "Create the warehouse");
    foreign.put(beginning, new Foreign(first, null, beginning, null));
  }

  /** The metadata of the Nessie commit for a commit file. Nessie sets both times itself. */
  CommitMeta describe(Commit stored) {
    ImmutableCommitMeta.Builder meta =
        CommitMeta.builder()
            .author(stored.author())
            .message(stored.message().isBlank() ? "(no message)" : stored.message())
            .putProperties(property, stored.hash().hex());
    stored.parents().stream().skip(1).forEach(source -> meta.putProperties(MERGED, source.hex()));
    return meta.build();
  }

  Commit read(Hash hash) {
    return find(hash).orElseThrow(() -> unknown(hash));
  }

  Optional<Commit> find(Hash hash) {
    Foreign known = foreign.get(hash);
    if (known != null) {
      return Optional.of(known.commit());
    }
    return fetch(hash).map(meta -> stored(meta).orElseGet(() -> walkFrom(meta)));
  }

  /** Empty if the commit's state is in the warehouse. */
  Optional<Foreign> asForeign(Commit commit) {
    // Read it again: the caller's copy may be from another connection, or predate a checkpoint.
    return Optional.ofNullable(foreign.get(read(commit.hash()).hash()));
  }

  Hash anchorOf(Hash hash) {
    return asForeign(read(hash)).map(Foreign::anchor).orElse(hash);
  }

  private Optional<Commit> stored(CommitMeta meta) {
    Hash hash = hashOf(meta);
    List<Hash> parents = parentsOf(meta);
    // A transplant copies our property, but is another commit. It keeps the author time and gets a
    // new commit time, which gives it away.
    return contentOf(meta)
        .filter(content -> Objects.equals(meta.getAuthorTime(), meta.getCommitTime()))
        .map(commits::read)
        .filter(ours -> ours.parents().stream().limit(parents.size()).toList().equals(parents))
        .or(() -> checkpoints.find(hash, parents))
        .map(commit -> commit.publishedAs(hash, timeOf(meta)));
  }

  /**
   * Reads a foreign commit and its unread ancestors, parents first, to number their generations.
   */
  private Commit walkFrom(CommitMeta start) {
    Deque<CommitMeta> waiting = new ArrayDeque<>(List.of(start));
    Commit last = null;
    while (last == null || !waiting.isEmpty()) {
      Cancellation.current().check();
      CommitMeta next = waiting.element();
      Optional<CommitMeta> unread =
          parentsOf(next).stream()
              .filter(parent -> !foreign.containsKey(parent))
              .map(parent -> fetch(parent).orElseThrow(() -> unknown(parent)))
              .filter(parent -> stored(parent).isEmpty())
              .findFirst();
      if (unread.isPresent()) {
        waiting.push(unread.get());
      } else {
        last = remember(waiting.pop());
      }
    }
    return last;
  }

  private Commit remember(CommitMeta meta) {
    Hash hash = hashOf(meta);
    List<Hash> hashes = parentsOf(meta);
    List<Commit> parents = hashes.stream().map(this::read).toList();
    String author =
        requireNonNullElse(meta.getAuthor(), requireNonNullElse(meta.getCommitter(), ""));
    Commit commit = Commit.foreign(hash, parents, author, timeOf(meta), meta.getMessage());
    Hash copyOf = contentOf(meta).orElse(null);
    Hash inherited = anchorOf(hashes.get(0));
    boolean bringsOurs =
        copyOf != null
            || hashes.stream()
                .map(this::anchorOf)
                .anyMatch(other -> !other.equals(inherited) && !other.equals(server.beginning()));
    Hash checkpoint =
        Checkpoints.isDue(hash, hashes)
            ? hash
            : asForeign(parents.get(0)).map(Foreign::checkpoint).orElse(null);
    foreign.put(hash, new Foreign(commit, copyOf, bringsOurs ? hash : inherited, checkpoint));
    return commit;
  }

  /**
   * Nessie cannot resolve an abbreviated hash, so this searches all commits that the heads reach.
   */
  List<Hash> startingWith(String digits, Collection<Hash> heads) {
    Set<Hash> seen = new HashSet<>(List.of(server.beginning()));
    Deque<Hash> waiting = new ArrayDeque<>(heads);
    while (!waiting.isEmpty()) {
      Cancellation.current().check();
      Hash next = waiting.pop();
      if (seen.add(next)) {
        fetch(next)
            .ifPresent(
                meta -> {
                  Optional.ofNullable(meta.getProperties().get(MERGED))
                      .filter(hex -> hex.matches("[0-9a-f]{64}"))
                      .ifPresent(hex -> waiting.addLast(new Hash(hex)));
                  parentsOf(meta).stream().skip(1).forEach(waiting::addLast);
                  waiting.push(parentsOf(meta).get(0));
                });
      }
    }
    return seen.stream().filter(hash -> hash.hex().startsWith(digits)).toList();
  }

  /** Fetches a small page, as most callers want one commit, and large ones once a walk goes on. */
  private Optional<CommitMeta> fetch(Hash hash) {
    CommitMeta known = fetched.find(hash);
    if (known != null) {
      return Optional.of(known);
    }
    List<CommitMeta> page = server.log(hash, hash.equals(nextPage) ? FULL_PAGE : FIRST_PAGE);
    for (CommitMeta meta : page) {
      fetched.put(
          hashOf(meta),
          meta,
          COMMIT_BYTES
              + 2L * meta.getMessage().length()
              + (long) PROPERTY_BYTES * meta.getProperties().size());
      nextPage = parentsOf(meta).get(0);
    }
    return page.stream().findFirst();
  }

  private Optional<Hash> contentOf(CommitMeta meta) {
    return Optional.ofNullable(meta.getProperties().get(property))
        .filter(Hash::isFullHash)
        .map(Hash::new);
  }

  private RuntimeException unknown(Hash hash) {
    return SqlState.MISSING_FILE.error(
        "The Nessie server at %s has no commit %s. Its history may have been cut.",
        server.address(), hash);
  }

  private static Hash hashOf(CommitMeta meta) {
    return new Hash(meta.getHash());
  }

  private static List<Hash> parentsOf(CommitMeta meta) {
    return meta.getParentCommitHashes().stream().map(Hash::new).toList();
  }

  /** The server's clock orders all commits, whatever their writers' clocks say. */
  private static Instant timeOf(CommitMeta meta) {
    return requireNonNullElse(meta.getCommitTime(), Instant.EPOCH);
  }
}
