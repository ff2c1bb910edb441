package dev.anabranch.database.merge;

import dev.anabranch.database.merge.side.NetCommits;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.VersionStore;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a merge's target has gained since the merge was prepared.
 *
 * @param tables the ids of those that the commits record a change to, even one that was then undone
 */
record NewCommits(Set<String> tables) {
  /**
   * Empty if the merge may now have other inputs than a newer "ours": the branch has lost commits,
   * or has gained some from the source's side, or a copy of one.
   */
  static Optional<NewCommits> between(
      Commit prepared, Commit head, Proposal.Inputs inputs, VersionStore versions) {
    History.Divergence divergence = new History(versions).diverge(List.of(head), List.of(prepared));
    if (!divergence.rightOnly().isEmpty()) {
      return Optional.empty();
    }
    Set<Commit> commits = new HashSet<>(divergence.leftOnly());
    commits.addAll(NetCommits.of(divergence.leftOnly(), versions).applied().keySet());
    Set<String> tables = new HashSet<>();
    for (Commit commit : commits) {
      if (inputs.sourceSide().contains(commit)
          || inputs.bases().stream().anyMatch(base -> commit.parents().indexOf(base.hash()) == 1)) {
        return Optional.empty();
      }
      commit.changes().forEach(change -> tables.add(change.table()));
    }
    return Optional.of(new NewCommits(tables));
  }
}
