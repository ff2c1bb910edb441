package dev.anabranch.storage.remote;

import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.config.RemoteSettings;
import dev.anabranch.storage.erasure.Screening;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.version.MergeBases;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.RefEdit;
import dev.anabranch.storage.version.Remote;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/** {@code FETCH} and {@code CLONE}. The remote is only read. */
public final class Fetch {
  /**
   * What a fetch did.
   *
   * @param branches the remote's branches that it brought, by their names there
   * @param changed how many refs it created, moved or dropped
   * @param clashes the remote's tags whose names mean something else here
   */
  public record Outcome(
      Traffic traffic, Map<String, Hash> branches, int changed, List<String> clashes) {}

  private final TransferContext context;
  private final Remote remote;
  private final VersionStore theirs;
  private final VersionStore ours;

  /** {@code source} is the remote, opened. */
  public Fetch(
      Warehouse warehouse,
      Remote remote,
      Warehouse source,
      Screening screening,
      Cancellation cancellation) {
    this.context =
        new TransferContext(
            source,
            warehouse,
            false,
            RemoteSettings.outsideFiles(remote.name(), screening.resources().settings()),
            screening,
            cancellation);
    this.remote = remote;
    this.theirs = source.versions();
    this.ours = warehouse.versions();
  }

  /** {@code wanted} are branches that must be there. They come even if a clone left them out. */
  public Outcome run(List<String> wanted) {
    return context.untilUndisturbed(() -> attempt(wanted, 0, false));
  }

  /**
   * Also names the remote, and gives each of its branches one here.
   *
   * @param depth how many commits of each branch come with their data; 0 for all
   */
  public Outcome asClone(int depth) {
    return context.untilUndisturbed(() -> attempt(remote.branches(), depth, true));
  }

  /** Fails unless nothing has ever been done on the refs. */
  public static void requireEmpty(List<Ref> refs, VersionStore versions) {
    if (refs.size() > 1 || !versions.commitOf(refs.get(0).hash()).parents().isEmpty()) {
      throw SqlState.INVALID_STATEMENT.error(
          "CLONE needs an empty warehouse, and this one has commits or other refs. Connect to a new location, or use CREATE REMOTE and FETCH.");
    }
    refs.get(0).requireUnprotected("a clone cannot replace it");
  }

  private Outcome attempt(List<String> wanted, int depth, boolean cloning) {
    List<Ref> local = ours.refs();
    long began = context.target().tables().ids().position();
    List<Ref> all = theirs.refs();
    Map<String, Hash> branches = branchesIn(all, local, wanted);
    List<Ref> tags = all.stream().filter(ref -> ref.type() == Ref.Type.TAG).toList();
    Set<String> names = local.stream().map(Ref::name).collect(toSet());
    List<Ref> newTags = tags.stream().filter(tag -> !names.contains(tag.name())).toList();
    // A part of the remote comes with only the tags that point into it.
    boolean isPart = remote.shallow() || !remote.branches().isEmpty();
    Set<Hash> heads = new HashSet<>(branches.values());
    newTags.stream().filter(tag -> !isPart).forEach(tag -> heads.add(tag.hash()));

    Set<Commit> tips = heads.stream().map(theirs::commitOf).collect(toSet());
    Set<Commit> held = local.stream().map(ref -> ours.commitOf(ref.hash())).collect(toSet());
    MissingCommits lacking = MissingCommits.between(tips, theirs, held, ours).lessThoseIn(ours);
    Set<Commit> recent = depth == 0 ? Set.of() : newest(tips, depth);
    TransferPlan plan =
        new TransferPlan(
            context,
            lacking,
            heads,
            remote.shallow() && !cloning ? mergeBases(tips, held, lacking) : Set.of(),
            commit -> depth == 0 || recent.contains(commit));
    List<Ref> coming =
        newTags.stream().filter(tag -> !isPart || isReadable(tag.hash(), plan)).toList();

    AtomicInteger changed = new AtomicInteger();
    Traffic traffic =
        Transfer.run(
            context,
            plan,
            began,
            false,
            edit -> {
              move(edit, local, branches, coming, cloning);
              changed.set(edit.size());
            });
    List<String> clashes =
        tags.stream()
            .filter(tag -> ours.findRef(tag.name()).filter(ref -> !ref.equals(tag)).isPresent())
            .map(Ref::name)
            .toList();
    return new Outcome(traffic, branches, changed.get(), clashes);
  }

  private Map<String, Hash> branchesIn(List<Ref> all, List<Ref> local, List<String> wanted) {
    Set<String> known = local.stream().filter(remote::owns).map(Ref::name).collect(toSet());
    Map<String, Hash> branches = new TreeMap<>();
    List<String> names = new ArrayList<>();
    for (Ref ref : all) {
      if (ref.type() == Ref.Type.BRANCH) {
        names.add(ref.name());
        if (remote.tracks(ref.name())
            || wanted.contains(ref.name())
            || known.contains(remote.refOf(ref.name()))) {
          branches.put(ref.name(), ref.hash());
        }
      }
    }
    for (String name : wanted) {
      if (!branches.containsKey(name)) {
        throw SqlState.UNKNOWN_OBJECT.error(
            "There is no branch '%s' in %s.%s",
            name, remote.location(), Suggestions.didYouMean(name, names));
      }
    }
    return branches;
  }

  private Set<Commit> newest(Set<Commit> tips, int depth) {
    Set<Commit> found = new HashSet<>(tips);
    List<Commit> level = List.copyOf(tips);
    for (int step = 1; step < depth && !level.isEmpty(); step++) {
      List<Commit> parents =
          level.stream()
              .flatMap(commit -> commit.parents().stream())
              .map(theirs::commitOf)
              .toList();
      level = new ArrayList<>();
      parents.stream().filter(found::add).forEach(level::add);
    }
    return found;
  }

  private Set<Hash> mergeBases(Set<Commit> tips, Set<Commit> held, MissingCommits lacking) {
    Set<Hash> missing = lacking.commits().stream().map(Commit::hash).collect(toSet());
    Set<Commit> all = new HashSet<>(tips);
    all.addAll(held);
    return MergeBases.among(
            all,
            hash -> (missing.contains(hash) ? theirs : ours).commitOf(hash),
            context.cancellation())
        .stream()
        .map(Commit::hash)
        .collect(toSet());
  }

  private boolean isReadable(Hash commit, TransferPlan plan) {
    return plan.makesReadable(commit)
        || ours.findCommit(commit.hex()).filter(ours.horizon()::retains).isPresent();
  }

  private void move(
      RefEdit edit, List<Ref> before, Map<String, Hash> branches, List<Ref> tags, boolean cloning) {
    String action = cloning ? "clone" : "fetch";
    if (cloning) {
      requireEmpty(edit.refs(), ours);
      edit.create(remote);
      branches.forEach((name, head) -> edit.set(action, new Ref(name, Ref.Type.BRANCH, head)));
    } else {
      edit.require(remote);
    }
    Map<String, Ref> tracking = new HashMap<>();
    branches.forEach(
        (name, head) ->
            tracking.put(remote.refOf(name), new Ref(remote.refOf(name), Ref.Type.REMOTE, head)));
    before.stream()
        .filter(ref -> remote.owns(ref) && !tracking.containsKey(ref.name()))
        .filter(ref -> edit.find(ref.name()).equals(Optional.of(ref)))
        .forEach(edit::drop);
    tags.stream()
        .filter(tag -> edit.find(tag.name()).isEmpty() && edit.isOwnName(tag.name()))
        .forEach(tag -> edit.set(action, tag));
    tracking.values().forEach(ref -> edit.set(action, ref));
  }
}
