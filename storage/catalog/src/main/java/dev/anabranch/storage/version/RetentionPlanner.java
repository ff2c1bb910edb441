package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.log.RecordDraft;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out which commits a vacuum retains, and publishes the new {@link Horizon} in the log.
 *
 * <p>It replays the reflog from the horizon on. Every commit that was a ref's head in that period
 * is retained, and so are the merge bases of those heads, which a later merge must read.
 *
 * <pre>
 *             horizon
 *                :
 *  A---B---C---D-:-E   main
 *       \        :
 *        F---G   :     dev
 * </pre>
 *
 * <p>D and G were heads at the horizon, E came after it, and B is the merge base of the two
 * branches. A, C and F expire: they stay in the history, but their files may be deleted.
 */
final class RetentionPlanner {

  private final NumberedLog log;
  private final CommitStore commits;
  private final Cancellation cancellation;

  /** Every commit that was a ref's head in the part of the log read so far. */
  private final Set<Commit> heads = new HashSet<>();

  /**
   * The newest head of each ref. When a ref is dropped or reassigned, its head moves to {@code
   * formerTips}: it can be restored and merged, so its merge bases are still needed.
   */
  private final Map<String, Commit> liveTips = new HashMap<>();

  private final Set<Commit> formerTips = new HashSet<>();
  private @Nullable Set<Commit> bases;
  private long readUpTo;

  private RetentionPlanner(
      NumberedLog log,
      CommitStore commits,
      long from,
      Predicate<Ref> counted,
      Cancellation cancellation) {
    this.log = log;
    this.commits = commits;
    this.cancellation = cancellation;
    this.readUpTo = from;
    RefEntries.in(log.at(from)).stream()
        .filter(counted)
        .forEach(ref -> heads.add(commits.read(ref.hash())));
    formerTips.addAll(heads);
  }

  /** What the current horizon retains, without moving it. */
  static Retention current(NumberedLog log, CommitStore commits, Cancellation cancellation) {
    LogState state = log.latest();
    return new RetentionPlanner(log, commits, Horizon.in(state).number(), ref -> true, cancellation)
        .under(state);
  }

  static Retention advance(
      NumberedLog log,
      CommitStore commits,
      Duration retain,
      boolean dryRun,
      Cancellation cancellation) {
    LogState start = log.latest();
    // A retention of zero expires all work begun so far, including work begun at the latest record,
    // so the horizon goes one past it.
    long number =
        retain.isZero() ? start.number() + 1 : log.lastNumberAt(Instant.now().minus(retain));
    if (number <= Horizon.in(start).number()) {
      return current(log, commits, cancellation);
    }
    // The real run drops the expired branches first, and no retention period then covers them.
    Instant now = Instant.now();
    Predicate<Ref> counted = ref -> !(dryRun && retain.isZero() && ref.hasExpired(now));
    RetentionPlanner expiry =
        new RetentionPlanner(log, commits, Math.min(number, start.number()), counted, cancellation);
    // Walk the history before joining the log's queue, so that writers wait only for the catch-up.
    Set<Commit> retained = expiry.toRetain(start);
    if (dryRun) {
      Horizon.in(start).arrivedSince(number).forEach(hash -> retained.add(commits.read(hash)));
      return Retention.of(number, retained);
    }
    expiry.toRetain(log.latest());
    log.submitFirst(cancellation, record -> expiry.raise(record, number));
    return expiry.under(log.lastKnown());
  }

  /**
   * What the horizon in {@code state} retains. A concurrent vacuum may have set it, but it is never
   * below the first record read, so {@code heads} covers it.
   */
  private Retention under(LogState state) {
    readOn(state);
    Horizon horizon = Horizon.in(state);
    Set<Commit> retained = new HashSet<>();
    heads.stream().filter(horizon::retains).forEach(retained::add);
    horizon.kept().toMap().keySet().forEach(hash -> retained.add(commits.read(new Hash(hash))));
    return Retention.of(horizon.number(), retained);
  }

  /**
   * Adds the update that raises the horizon. It is computed from the state that it directly follows
   * in the log, so it cannot miss a concurrent commit.
   */
  private boolean raise(RecordDraft record, long number) {
    LogState state = record.state();
    if (Horizon.in(state).number() >= number) {
      return false;
    }
    record.add(log.author(), List.of(Horizon.raise(record, number, toRetain(state))));
    return true;
  }

  private Set<Commit> toRetain(LogState state) {
    readOn(state);
    if (bases == null) {
      Set<Commit> tips = new HashSet<>(formerTips);
      tips.addAll(liveTips.values());
      bases = MergeBases.among(tips, commits::read, cancellation);
    }
    Set<Commit> retained = new HashSet<>(heads);
    retained.addAll(bases);
    // A commit that an earlier vacuum expired stays expired: its files may be gone.
    Horizon horizon = Horizon.in(state);
    retained.removeIf(commit -> !horizon.retains(commit));
    return retained;
  }

  private void readOn(LogState state) {
    while (readUpTo < state.number()) {
      cancellation.check();
      RefEntries.changesIn(log.record(readUpTo + 1)).forEach(this::follow);
      readUpTo++;
    }
  }

  private void follow(RefChange change) {
    Commit head = change.to() == null ? null : commits.read(change.to());
    boolean continues = head != null && RefEntries.makesCommit(change);
    Commit tip = liveTips.remove(change.name());
    if (tip != null && !continues) {
      formerTips.add(tip);
    }
    if (head != null) {
      List<Commit> origins =
          continues ? head.parents().stream().map(commits::read).toList() : List.of(head);
      // A commit on top of known heads adds no merge base outside them. One that starts from an
      // older commit may, so the bases are then recomputed.
      bases = heads.containsAll(origins) ? bases : null;
      heads.add(head);
      liveTips.put(change.name(), head);
    }
  }
}
