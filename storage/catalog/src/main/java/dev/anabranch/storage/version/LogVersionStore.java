package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.log.CommitOutcome;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.metadata.SchemaEntry;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps refs in the warehouse's own numbered log. */
public final class LogVersionStore implements VersionStore {
  private static final Pattern HASH_PREFIX = Pattern.compile("[0-9a-fA-F]{8,40}");

  private final NumberedLog log;
  private final CommitStore commits;
  private final String author;
  private final BranchCommits branches;

  public LogVersionStore(NumberedLog log, CommitStore commits, String author) {
    this.log = log;
    this.commits = commits;
    this.author = author;
    this.branches = new BranchCommits(this, log.identity(), this::attempt);
  }

  /** Gives an empty log its first commit and {@code main}. If callers race, exactly one does. */
  public void initialize() {
    if (log.lastKnown().number() < 0) {
      CatalogState state = commits.emptyState().with(new SchemaEntry("public"));
      Commit first = commits.write(null, CommitDraft.of(state, "Create the warehouse"), author);
      createRef(new Ref(Ref.MAIN, Ref.Type.BRANCH, first.hash()));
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
    return point("create", null, ref);
  }

  @Override
  public boolean assignRef(Ref expected, Hash target) {
    return point("assign", expected, expected.at(target));
  }

  @Override
  public boolean dropRef(Ref expected) {
    expected.requireDroppable();
    return swap(
        RefEntries.update("drop", expected, null), Map.of(), horizon -> {}, Cancellation.current());
  }

  private boolean point(String action, @Nullable Ref before, Ref after) {
    Commit target = commits.read(after.hash());
    return swap(
        RefEntries.update(action, before, after),
        Map.of(),
        horizon -> horizon.requireRetained(target),
        Cancellation.current());
  }

  /**
   * Compare-and-swap of one ref. If a writer of another ref takes the log number, only this step is
   * retried, not the caller's work. The guard checks the horizon of the state that the new record
   * directly follows, so no vacuum can come between the check and the swap.
   */
  private boolean swap(
      LogRecord.Update update,
      Map<String, Hash> readRefs,
      Consumer<Horizon> guard,
      Cancellation cancellation) {
    return log.append(
            cancellation,
            state -> {
              if (!Objects.equals(state.values().get(update.key()).orElse(null), update.from())
                  || !BranchCommits.unmoved(readRefs, name -> RefEntries.find(state, name))) {
                return Optional.empty();
              }
              guard.accept(RetentionPlanner.horizonOf(state, log));
              return Optional.of(update);
            })
        .isPresent();
  }

  @Override
  public Stream<RefChange> reflog() {
    return log.records().flatMap(record -> RefEntries.changeIn(record).stream());
  }

  @Override
  public Horizon horizon() {
    return RetentionPlanner.horizonOf(log.lastKnown(), log);
  }

  @Override
  public Horizon latestHorizon() {
    return RetentionPlanner.horizonOf(log.latest(), log);
  }

  @Override
  public Retention retention(Cancellation cancellation) {
    return RetentionPlanner.current(log, commits, cancellation);
  }

  @Override
  public Retention expire(Duration retain, boolean dryRun, Cancellation cancellation) {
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
  public CatalogState stateOf(Commit commit) {
    return commits.stateOf(commit, log.lastKnown().number());
  }

  @Override
  public Optional<Commit> commit(String branch, Cancellation cancellation, BranchUpdate update) {
    return branches.commit(branch, cancellation, update);
  }

  private CommitOutcome<Commit> attempt(
      Ref branch,
      Commit head,
      CommitDraft draft,
      Map<String, Hash> readRefs,
      Cancellation cancellation) {
    // Durable before the record that names it. If the swap fails, no ref ever reaches it.
    Commit next = commits.write(head, draft, author);
    String action = draft.merged() == null ? RefEntries.COMMIT : RefEntries.MERGE;
    LogRecord.Update update = RefEntries.update(action, branch, branch.at(next.hash()));
    return swap(
            update, readRefs, horizon -> horizon.requireFilesRetained(draft.state()), cancellation)
        ? new CommitOutcome.Done<>(next)
        : BranchCommits.moved(branch);
  }
}
