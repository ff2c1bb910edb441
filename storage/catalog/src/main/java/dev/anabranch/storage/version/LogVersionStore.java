package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.StoredPredicate;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.metadata.SchemaEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps refs in the warehouse's own numbered log. */
public final class LogVersionStore implements VersionStore {
  private static final Pattern HASH_PREFIX = Pattern.compile("[0-9a-fA-F]{8,40}");

  private final NumberedLog log;
  private final CommitStore commits;

  public LogVersionStore(NumberedLog log, CommitStore commits) {
    this.log = log;
    this.commits = commits;
  }

  /** Gives an empty log its first commit and {@code main}. If callers race, exactly one does. */
  public void initialize() {
    if (log.lastKnown().number() < 0) {
      CommitDraft draft = CommitDraft.of(firstState(), "Create the warehouse");
      log.submit(
          Cancellation.current(),
          record -> {
            if (record.state().number() >= 0) {
              return false;
            }
            Commit first = commits.write(null, draft, log.author(), record.objects());
            Ref main = new Ref(Ref.MAIN, Ref.Type.BRANCH, first.hash());
            record.add(
                log.author(), List.of(RefEntries.update("create", record.state(), Ref.MAIN, main)));
            return true;
          });
    }
  }

  @Override
  public List<Ref> refs() {
    return RefEntries.in(log.latest());
  }

  @Override
  public Optional<Ref> findRef(String name) {
    return RefEntries.find(log.latest(), name);
  }

  @Override
  public boolean hasSeenRef(String name) {
    return RefEntries.find(log.lastKnown(), name).isPresent();
  }

  @Override
  public boolean createRef(Ref ref) {
    Ref.checkName(ref.name());
    return swap("create", ref.name(), null, ref);
  }

  @Override
  public boolean assignRef(Ref expected, Hash target) {
    expected.requireUnprotected("it cannot be assigned");
    return swap("assign", expected.name(), expected, expected.at(target));
  }

  @Override
  public Optional<Instant> assignedAt(String name) {
    return RefEntries.assignedAt(log.lastKnown(), name);
  }

  @Override
  public boolean dropRef(Ref expected) {
    expected.requireDroppable();
    return swap("drop", expected.name(), expected, null);
  }

  @Override
  public boolean protect(String branch, boolean on) {
    return log.append(
            Cancellation.current(),
            state -> {
              Ref ref = RefEntries.requireBranch(state, branch);
              return ref.isProtected() == on
                  ? Optional.empty()
                  : Optional.of(
                      RefEntries.update(
                          on ? "protect" : "unprotect", state, branch, ref.withProtection(on)));
            })
        .isPresent();
  }

  @Override
  public void requireUnprotected(String branch) {
    if (RefEntries.find(log.lastKnown(), branch).filter(Ref::isProtected).isPresent()) {
      findRef(branch).ifPresent(Ref::requireWritable);
    }
  }

  @Override
  public List<String> dropExpired(Cancellation cancellation) {
    Instant now = Instant.now();
    return log
        .appendAll(
            cancellation,
            state ->
                RefEntries.in(state).stream()
                    .filter(ref -> ref.hasExpired(now))
                    .map(ref -> RefEntries.update("expire", state, ref.name(), null))
                    .toList())
        .stream()
        .map(update -> RefEntries.nameOf(update.key()))
        .toList();
  }

  /**
   * Compare-and-swap of one ref. The target is checked against the horizon of the state that the
   * change directly follows, so no vacuum can come between the check and the swap.
   */
  private boolean swap(String action, String name, @Nullable Ref before, @Nullable Ref after) {
    Commit target = after == null ? null : commits.read(after.hash());
    return log.append(
            Cancellation.current(),
            state -> {
              if (!RefEntries.find(state, name).equals(Optional.ofNullable(before))) {
                return Optional.empty();
              }
              if (before == null) {
                RemoteLog.requireOwnName(state, name);
              }
              if (target != null) {
                Horizon.in(state).requireRetained(target);
              }
              return Optional.of(RefEntries.update(action, state, name, after));
            })
        .isPresent();
  }

  @Override
  public Stream<RefChange> reflog() {
    return log.records()
        .flatMap(
            record -> {
              List<RefChange> changes = RefEntries.changesIn(record);
              Collections.reverse(changes);
              return changes.stream();
            });
  }

  @Override
  public Horizon horizon() {
    return Horizon.in(log.lastKnown());
  }

  @Override
  public Horizon latestHorizon() {
    return Horizon.in(log.latest());
  }

  @Override
  public Retention retention(Cancellation cancellation) {
    return RetentionPlanner.current(log, commits, cancellation);
  }

  @Override
  public Retention expire(Duration retain, boolean dryRun, Cancellation cancellation) {
    if (!dryRun) {
      log.requireWritable();
    }
    return RetentionPlanner.advance(log, commits, retain, dryRun, cancellation);
  }

  @Override
  public Commit commitOf(Hash hash) {
    Cancellation.current().check();
    return commits.read(hash);
  }

  @Override
  public Optional<Commit> findCommit(String hashPrefix) {
    if (!HASH_PREFIX.matcher(hashPrefix).matches()) {
      return Optional.empty();
    }
    List<Hash> found = commits.startingWith(hashPrefix.toLowerCase(Locale.ROOT));
    if (found.size() > 1) {
      throw SqlState.AMBIGUOUS_NAME.error(
          "Several commits start with %s: %s. Give more digits.", hashPrefix, found);
    }
    return found.stream().findAny().map(commits::read);
  }

  @Override
  public TableChange withPredicate(TableChange change) {
    if (StoredPredicate.nameIn(change).isEmpty()) {
      return change;
    }
    return ErasureLog.predicateOf(change, log.lastKnown())
        .flatMap(commits::findPredicate)
        .map(stored -> change.withRange(stored.sql(), stored.columns(), stored.zone()))
        .orElseGet(() -> change.withRange(null, null, null));
  }

  @Override
  public CatalogState stateOf(Commit commit) {
    return commits.stateOf(commit, log.lastKnown().number());
  }

  @Override
  public Optional<Commit> commit(String branch, Cancellation cancellation, BranchUpdate update) {
    long start = System.nanoTime();
    return BranchCommits.logged(
        new QueuedCommit(this, log, commits, branch, cancellation, update).run(), branch, start);
  }

  @Override
  public CatalogState firstState() {
    return commits.emptyState().with(new SchemaEntry("public"));
  }

  @Override
  public boolean hasReceived() {
    return ArrivalLog.latestIn(log.lastKnown()) >= 0;
  }
}
