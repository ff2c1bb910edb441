package dev.anabranch.database.merge;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.side.NetCommits;
import dev.anabranch.database.merge.side.SideHistories;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A merge, a cherry-pick or a revert. They differ only in which commits are the base and "theirs",
 * and in what the new commit records.
 */
sealed interface Proposal {
  /**
   * The inputs of the three-way merge, apart from the target's head.
   *
   * @param bases the merge bases; several are merged into a virtual one
   * @param sourceSide the commits that would change these inputs if the target gained them
   */
  record Inputs(
      List<Commit> bases, Commit theirs, SideHistories histories, Set<Commit> sourceSide) {}

  /** The commits that the target lacks, and the originals of those that are copies. */
  private static Set<Commit> sourceSideOf(History.Divergence divergence, MergeContext context) {
    Set<Commit> commits = new HashSet<>(divergence.rightOnly());
    commits.addAll(NetCommits.of(divergence.rightOnly(), context.versions()).applied().keySet());
    return commits;
  }

  /** The inputs for merging into {@code head}; empty if it already contains the source. */
  Optional<Inputs> against(Commit head, MergeContext context);

  /** Such as {@code merge 'dev' into 'main'}. */
  String action(String target);

  String defaultMessage(String target);

  /** A branch merge: every commit that the source has and the target lacks. */
  record Merge(String name, Commit source) implements Proposal {
    @Override
    public Optional<Inputs> against(Commit head, MergeContext context) {
      History.Divergence divergence =
          new History(context.versions()).diverge(List.of(head), List.of(source));
      return divergence.rightOnly().isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Inputs(
                  divergence.bases(),
                  source,
                  SideHistories.between(divergence, context),
                  sourceSideOf(divergence, context)));
    }

    @Override
    public String action(String target) {
      return "merge '" + name + "' into '" + target + "'";
    }

    @Override
    public String defaultMessage(String target) {
      return "Merge " + name + " into " + target;
    }
  }

  /**
   * A cherry-pick, which applies a commit's difference from its first parent, or a revert, which
   * applies the reverse.
   */
  record Replay(Commit commit, boolean revert) implements Proposal {
    @Override
    public Optional<Inputs> against(Commit head, MergeContext context) {
      if (commit.parents().isEmpty()) {
        throw SqlState.INVALID_STATEMENT.error(
            "The commit %s created the warehouse, and can be neither picked nor reverted.",
            commit.hash().abbreviated());
      }
      VersionStore versions = context.versions();
      Commit parent = versions.commitOf(commit.parents().get(0));
      Commit base = revert ? commit : parent;
      History.Divergence divergence = new History(versions).diverge(List.of(head), List.of(base));
      NetCommits replayed = NetCommits.ofReplaying(commit, revert ? -1 : 1, versions);
      Set<Commit> sourceSide = sourceSideOf(divergence, context);
      sourceSide.addAll(replayed.applied().keySet());
      return Optional.of(
          new Inputs(
              List.of(base),
              revert ? parent : commit,
              SideHistories.ofReplay(divergence, replayed, context),
              sourceSide));
    }

    @Override
    public String action(String target) {
      return "%s %s on '%s'"
          .formatted(revert ? "revert" : "pick", commit.hash().abbreviated(), target);
    }

    @Override
    public String defaultMessage(String target) {
      return revert ? "Revert \"" + commit.message() + "\"" : commit.message();
    }
  }
}
