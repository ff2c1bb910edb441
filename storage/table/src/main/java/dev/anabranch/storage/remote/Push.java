package dev.anabranch.storage.remote;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.config.RemoteSettings;
import dev.anabranch.storage.erasure.ErasedTable;
import dev.anabranch.storage.erasure.Screening;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.Remote;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code PUSH}: copies what a ref needs to a remote, and then moves the ref there. */
public final class Push {
  /** For more, it is worth a search of the remote's log to learn which of them it has. */
  private static final int MOST_UNCHECKED_COMMITS = 64;

  private static final int MOST_FOLLOWED_BRANCHES = 4;

  /** {@code before} is the remote's head that was replaced, if it had one. */
  public record Outcome(Traffic traffic, @Nullable Hash before, Hash after) {}

  private final TransferContext context;
  private final Remote remote;
  private final boolean force;
  private final VersionStore ours;
  private final VersionStore theirs;

  /** {@code target} is the remote, opened. */
  public Push(
      Warehouse warehouse,
      Remote remote,
      Warehouse target,
      boolean force,
      Screening screening,
      Cancellation cancellation) {
    this.context =
        new TransferContext(
            warehouse,
            target,
            true,
            RemoteSettings.outsideFiles(remote.name(), screening.resources().settings()),
            screening,
            cancellation);
    this.remote = remote;
    this.force = force;
    this.ours = warehouse.versions();
    this.theirs = target.versions();
  }

  /** {@code ref} gives the branch or tag as it is now, with its tables flushed. */
  public Outcome run(Supplier<Ref> ref) {
    return context.untilUndisturbed(() -> attempt(ref.get()));
  }

  private Outcome attempt(Ref ref) {
    List<Ref> there = theirs.refs();
    long began = context.target().tables().ids().position();
    Commit head = ours.commitOf(ref.hash());
    Ref old = there.stream().filter(one -> one.name().equals(ref.name())).findAny().orElse(null);
    List<Ref> tracking = ours.refs().stream().filter(remote::owns).toList();
    if (old != null) {
      requireReplaceable(old, ref, tracking);
    }
    MissingCommits lacking = missing(head, there, tracking);
    boolean unchecked =
        ErasedTable.in(context.target()).isEmpty()
            && lacking.commits().size() <= MOST_UNCHECKED_COMMITS
            && lacking.commits().stream().allMatch(ours.horizon()::retains);
    TransferPlan plan =
        new TransferPlan(
            context,
            unchecked ? lacking : lacking.lessThoseIn(theirs),
            Set.of(ref.hash()),
            Set.of(),
            commit -> true);
    Traffic traffic =
        Transfer.run(
            context,
            plan,
            began,
            unchecked,
            edit -> {
              Ref now = edit.find(ref.name()).orElse(null);
              if (now != null && !now.hash().equals(ref.hash())) {
                requireUnprotected(now);
              }
              if (!Objects.equals(now, old) && (now == null || !now.hash().equals(ref.hash()))) {
                throw wouldLose(ref);
              }
              edit.set(
                  "push",
                  now == null ? new Ref(ref.name(), ref.type(), ref.hash()) : now.at(ref.hash()));
            });
    if (ref.type() == Ref.Type.BRANCH) {
      track(ref);
    }
    return new Outcome(traffic, old == null ? null : old.hash(), ref.hash());
  }

  private void requireReplaceable(Ref old, Ref ref, List<Ref> tracking) {
    if (old.type() != ref.type()) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "In the remote '%s', '%s' is a %s. Push the %s under another name.",
          remote.name(), ref.name(), old.type().noun(), ref.type().noun());
    }
    if (old.hash().equals(ref.hash())) {
      return;
    }
    requireUnprotected(old);
    Commit known = ours.findCommit(old.hash().hex()).orElse(null);
    boolean replaceable;
    if (ref.type() == Ref.Type.TAG) {
      replaceable = force && known != null;
    } else if (known == null) {
      // A new warehouse's first commit holds nothing.
      replaceable = theirs.commitOf(old.hash()).parents().isEmpty();
    } else {
      replaceable =
          known.parents().isEmpty()
              || new History(ours).mergeBases(known, ours.commitOf(ref.hash())).contains(known)
              || (force
                  && tracking.contains(
                      new Ref(remote.refOf(ref.name()), Ref.Type.REMOTE, old.hash())));
    }
    if (!replaceable) {
      throw wouldLose(ref);
    }
  }

  private void requireUnprotected(Ref ref) {
    if (ref.isProtected()) {
      throw SqlState.NOT_PERMITTED.error(
          "The branch '%s' of the remote '%s' is protected, so it takes no push. Push another branch, and merge it there.",
          ref.name(), remote.name());
    }
  }

  private AnabranchException wouldLose(Ref ref) {
    if (ref.type() == Ref.Type.TAG) {
      return SqlState.LOST_RACE.error(
          "In the remote '%s', the tag '%s' names another commit. Nothing was changed. FORCE replaces it, if that commit has been fetched.",
          remote.name(), ref.name());
    }
    return SqlState.LOST_RACE.error(
        force
            ? "The branch '%s' of the remote '%s' is not where it was last fetched, and FORCE replaces only that head. Nothing was changed. FETCH, look at the new commits, and push again."
            : "The branch '%s' of the remote '%s' has commits that this one lacks. Nothing was changed. PULL them, and push again.",
        ref.name(),
        remote.name());
  }

  /** Goes by our own copies of the remote's heads, so that the walk makes no request there. */
  private MissingCommits missing(Commit head, List<Ref> there, List<Ref> tracking) {
    Set<Commit> heads = new HashSet<>();
    there.stream()
        .map(Ref::hash)
        .distinct()
        .forEach(hash -> ours.findCommit(hash.hex()).ifPresent(heads::add));
    Set<Commit> held = new HashSet<>(heads);
    tracking.forEach(ref -> held.add(ours.commitOf(ref.hash())));
    MissingCommits lacking = MissingCommits.between(List.of(head), ours, held, ours);
    // The remote may have been replaced, or restored from a backup, since it had those.
    return lacking.boundary().stream()
            .allMatch(hash -> isThere(ours.commitOf(hash), there, tracking))
        ? lacking
        : MissingCommits.between(List.of(head), ours, heads, ours);
  }

  /** Going back by skip pointers from a branch that has moved on is quicker than a search. */
  private boolean isThere(Commit commit, List<Ref> there, List<Ref> tracking) {
    if (there.stream().anyMatch(ref -> ref.hash().equals(commit.hash()))) {
      return true;
    }
    Set<String> tracked = tracking.stream().map(Ref::name).collect(Collectors.toSet());
    History history = new History(theirs);
    return there.stream()
            .filter(ref -> tracked.contains(remote.refOf(ref.name())))
            .sorted(Comparator.comparing(ref -> !ref.name().equals(Ref.MAIN)))
            .limit(MOST_FOLLOWED_BRANCHES)
            .anyMatch(
                ref ->
                    history
                        .asOf(theirs.commitOf(ref.hash()), commit.time())
                        .equals(Optional.of(commit)))
        || theirs.findCommit(commit.hash().hex()).isPresent();
  }

  private void track(Ref pushed) {
    try {
      context
          .source()
          .arrivalLog()
          .edit(
              edit -> {
                edit.require(remote);
                edit.set(
                    "push", new Ref(remote.refOf(pushed.name()), Ref.Type.REMOTE, pushed.hash()));
              },
              ours::commitOf);
    } catch (AnabranchException e) {
      // The push has landed, and must not seem to have failed. The next fetch moves this ref.
    }
  }
}
