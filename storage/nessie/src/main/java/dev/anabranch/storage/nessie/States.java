package dev.anabranch.storage.nessie;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.nessie.CommitLog.Foreign;
import dev.anabranch.storage.version.History;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the catalog state at any Nessie commit. The driver's own commits have theirs stored. For
 * another program's commit, Nessie's diff is applied to the nearest known state.
 *
 * <pre>
 *  S---f1---f2---M---f3     S, T: the driver's commits
 *   \           /           f1, f2, f3: Spark's commits
 *    T----------            M: a merge made by Nessie
 * </pre>
 *
 * <p>The state at f2 is that of S plus one diff, from S to f2. M is a {@link Step}: beside its
 * diff, it takes the views and constraints that T changed, which Nessie knows nothing of.
 */
final class States {

  private static final int MAX_STEPS_TO_CACHED_STATE = 100;

  private final NessieServer server;
  private final CommitLog log;
  private final CommitStore commits;
  private final Tables tables;
  private final History history;
  private final @Nullable Checkpoints checkpoints;
  private final Set<Hash> checkpointed = ConcurrentHashMap.newKeySet();
  private final HeapCache<Hash, CatalogState> cache = new HeapCache<>("catalog states");

  /** A foreign merge or transplant that brings in the driver's changes from base to source. */
  private record Step(Commit commit, Commit base, Commit source) {}

  /** {@code checkpoints} is null on a read-only connection, which writes none. */
  States(
      NessieServer server,
      CommitLog log,
      CommitStore commits,
      Tables tables,
      History history,
      @Nullable Checkpoints checkpoints) {
    this.server = server;
    this.log = log;
    this.commits = commits;
    this.tables = tables;
    this.history = history;
    this.checkpoints = checkpoints;
  }

  CatalogState of(Commit commit) {
    Hash checkpoint = log.asForeign(commit).map(Foreign::checkpoint).orElse(null);
    if (checkpoints != null && checkpoint != null && checkpointed.add(checkpoint)) {
      Commit chosen = log.read(checkpoint);
      List<Commit> parents = chosen.parents().stream().map(log::read).toList();
      Commit merged = parents.size() > 1 ? parents.get(1) : null;
      CommitDraft draft =
          new CommitDraft(derive(checkpoint), chosen.message(), merged, null, null, false);
      checkpoints.save(chosen, parents.get(0), draft);
    }
    return derive(commit.hash());
  }

  private CatalogState derive(Hash wanted) {
    Deque<Step> steps = new ArrayDeque<>();
    Hash at = nearestCachedOrAnchor(wanted);
    Optional<CatalogState> start = known(at);
    while (start.isEmpty()) {
      Foreign anchor = log.asForeign(log.read(at)).orElseThrow();
      stepOf(anchor).ifPresent(steps::push);
      at = nearestCachedOrAnchor(anchor.commit().parents().get(0));
      start = known(at);
    }
    CatalogState state = start.get();
    for (Step step : steps) {
      Hash parent = step.commit().parents().get(0);
      state = advance(state, at, parent);
      at = step.commit().hash();
      state =
          new StateImport(state, tables)
              .merging(stateOf(step.base()), stateOf(step.source()), server.diff(parent, at));
      cache.put(at, state, state.unsavedBytes());
    }
    return advance(state, at, wanted);
  }

  private CatalogState advance(CatalogState state, Hash from, Hash to) {
    if (from.equals(to)) {
      return state;
    }
    CatalogState later = new StateImport(state, tables).following(server.diff(from, to));
    cache.put(to, later, later.unsavedBytes());
    return later;
  }

  /** Starting from a recent cached state keeps the diff small on a branch that others write to. */
  private Hash nearestCachedOrAnchor(Hash hash) {
    Hash anchor = log.anchorOf(hash);
    Hash at = hash;
    for (int i = 0; i < MAX_STEPS_TO_CACHED_STATE && !at.equals(anchor); i++) {
      if (cache.find(at) != null) {
        return at;
      }
      at = log.read(at).parents().get(0);
    }
    return anchor;
  }

  private Optional<CatalogState> known(Hash hash) {
    if (hash.equals(server.beginning())) {
      return Optional.of(commits.emptyState().with(new SchemaEntry(ContentKeys.ROOT_SCHEMA)));
    }
    Commit commit = log.read(hash);
    return log.asForeign(commit).isEmpty()
        ? Optional.of(commits.stateOf(commit, 0))
        : Optional.ofNullable(cache.find(hash));
  }

  private Optional<Step> stepOf(Foreign anchor) {
    Commit commit = anchor.commit();
    if (commit.parents().size() > 1) {
      Commit source = log.read(commit.parents().get(1));
      History.Divergence sides =
          history.diverge(List.of(log.read(commit.parents().get(0))), List.of(source));
      return sides.rightOnly().stream().anyMatch(one -> log.anchorOf(one.hash()).equals(one.hash()))
          ? Optional.of(new Step(commit, sides.bases().get(0), source))
          : Optional.empty();
    }
    return Optional.ofNullable(anchor.copyOf())
        .map(commits::read)
        .map(original -> new Step(commit, log.read(original.parents().get(0)), original));
  }

  /** A transplant's original has the hash of its commit file, which is shorter than Nessie's. */
  private CatalogState stateOf(Commit commit) {
    return Hash.isFullHash(commit.hash().hex())
        ? commits.stateOf(commit, 0)
        : derive(commit.hash());
  }
}
