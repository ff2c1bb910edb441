package dev.anabranch.sqllogic.history;

import dev.anabranch.sqllogic.history.Verdict.Conflict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The commits that each side has and the other lacks, for the rules that rows alone cannot decide.
 * In a pick or a revert, the source side is that one commit and the target side is its whole past.
 */
record Provenance(Operation operation, List<Commit> target, List<Commit> source) {
  enum Operation {
    MERGE,
    PICK,
    REVERT
  }

  /** The rule on a commit that arrives twice, and added rows that would then count twice. */
  Conflict arrivesTwice(int table, Predicate<Row> addsUp) {
    boolean certain =
        switch (operation) {
          case MERGE ->
              picksFrom(target, source, table, addsUp) || picksFrom(source, target, table, addsUp);
          case PICK -> target.contains(source.get(0)) && source.get(0).addedRowsTo(table, addsUp);
          case REVERT -> false;
        };
    // A revert may have taken the first arrival back, and may itself add rows twice.
    boolean reverted = wasReverted(table);
    boolean picked = both().anyMatch(commit -> commit.origin != null && commit.wrote(table));
    boolean again = operation == Operation.PICK && target.contains(source.get(0));
    return certain && !reverted ? Conflict.YES : Conflict.allowedIf(reverted || picked || again);
  }

  /**
   * The rule on rows that both sides removed: whether this side did so in a commit that added rows.
   */
  Conflict updated(boolean ofTarget, int table, List<Row> removed) {
    if (operation != Operation.MERGE
        || both().anyMatch(c -> c.origin != null || c.isRevert || c.predatesVacuum)) {
      return Conflict.ALLOWED;
    }
    List<Row> lost = new ArrayList<>();
    List<Row> gained = new ArrayList<>();
    boolean doubt = false;
    for (Commit commit : ofTarget ? target : source) {
      Table before = commit.parent().tables.get(table);
      Table after = commit.tables.get(table);
      if (before != null && commit.wrote(table)) {
        List<Row> gone = Bags.minus(before.rows(), after.rows());
        doubt |=
            commit.parents.size() > 1
                || !before.columns().equals(after.columns())
                || (commit.claim != null && !gone.isEmpty());
        if (!gone.isEmpty() && commit.addedRowsTo(table, row -> true)) {
          lost.addAll(gone);
          gained.addAll(Bags.minus(after.rows(), before.rows()));
        }
      }
    }
    return doubt
        ? Conflict.ALLOWED
        : Collections.disjoint(Bags.minus(lost, gained), removed) ? Conflict.NO : Conflict.YES;
  }

  boolean involvesRevert(int table) {
    return operation == Operation.REVERT || wasReverted(table);
  }

  private boolean wasReverted(int table) {
    return both().anyMatch(commit -> commit.isRevert && commit.wrote(table));
  }

  private static boolean picksFrom(
      List<Commit> picker, List<Commit> other, int table, Predicate<Row> addsUp) {
    return picker.stream()
        .anyMatch(
            pick ->
                other.contains(pick.origin)
                    && pick.origin.addedRowsTo(table, addsUp)
                    && pick.addedRowsTo(table, addsUp));
  }

  /** The claims of one side that surely count, and those that the rules let count or not. */
  record Claims(List<Claim> certain, List<Claim> doubtful) {}

  /** {@code everMade} are the claims on any branch, any of which a revert may bring back. */
  Claims claimsOf(boolean ofTarget, int table, List<Claim> everMade) {
    boolean undoesMerge =
        operation == Operation.REVERT && source.get(0).original().parents.size() > 1;
    if (both().anyMatch(commit -> commit.original().isRevert) || (undoesMerge && !ofTarget)) {
      return new Claims(List.of(), everMade.stream().filter(c -> c.table() == table).toList());
    }
    Claims claims = new Claims(new ArrayList<>(), new ArrayList<>());
    for (Commit commit : ownCommits(ofTarget)) {
      Commit original = commit.original();
      if (original.claim != null && original.claim.table() == table) {
        boolean doubt =
            original.claim instanceof Claim.Upsert
                ? original.predatesVacuum
                : precedesMergeOfBase(commit, ofTarget ? target : source)
                    || (original.rebuildsInVain && mergedIn(ofTarget));
        (doubt || isInBase(original, ofTarget) ? claims.doubtful : claims.certain)
            .add(original.claim);
        if (original.rangeMayBeLost && original.claim instanceof Claim.Overwrite) {
          claims.doubtful.add(Claim.Overwrite.ofAll(table));
        }
      }
    }
    return claims;
  }

  /** Whether a side may have got claims through a merge that left the table as it was. */
  boolean mergedIn(boolean ofTarget) {
    return ownCommits(ofTarget).stream().anyMatch(commit -> commit.parents.size() > 1);
  }

  private List<Commit> ownCommits(boolean ofTarget) {
    if (!ofTarget) {
      return operation == Operation.REVERT ? List.of() : source;
    }
    return operation == Operation.MERGE
        ? target
        : target.stream().filter(commit -> !replayBase().ancestry.contains(commit)).toList();
  }

  private Commit replayBase() {
    return operation == Operation.PICK ? source.get(0).parent() : source.get(0);
  }

  /** Whether the target only picked what a pick or a revert starts from. */
  private boolean isInBase(Commit original, boolean ofTarget) {
    return ofTarget
        && operation != Operation.MERGE
        && replayBase().ancestry.stream().anyMatch(commit -> commit.original() == original);
  }

  /** An overwrite that has been through a merge with the other side may be spent. */
  private boolean precedesMergeOfBase(Commit commit, List<Commit> side) {
    return operation == Operation.MERGE
        && side.stream()
            .filter(merge -> merge.parents.size() > 1 && !side.contains(merge.parents.get(1)))
            .anyMatch(merge -> merge.ancestry.contains(commit));
  }

  /** Whether it may no longer be known which rows some {@code MERGE INTO} wrote. */
  boolean lostUpserts(int table) {
    return both()
        .map(Commit::original)
        .anyMatch(
            c -> c.predatesVacuum && c.claim instanceof Claim.Upsert && c.claim.table() == table);
  }

  private Stream<Commit> both() {
    return Stream.concat(target.stream(), source.stream());
  }
}
