package dev.anabranch.sqllogic.history;

import dev.anabranch.sqllogic.history.Verdict.Conflict;
import java.util.List;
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

  /** The rule on a commit that added rows and arrives twice. */
  Conflict arrivesTwice(int table) {
    boolean certain =
        switch (operation) {
          case MERGE -> picksFrom(target, source, table) || picksFrom(source, target, table);
          case PICK -> target.contains(source.get(0)) && source.get(0).addedRowsTo(table);
          case REVERT -> false;
        };
    // A revert may have taken the first arrival back, and may itself add rows twice.
    boolean reverted = wasReverted(table);
    boolean picked = both().anyMatch(commit -> commit.origin != null && commit.wrote(table));
    boolean again = operation == Operation.PICK && target.contains(source.get(0));
    return certain && !reverted ? Conflict.YES : Conflict.allowedIf(reverted || picked || again);
  }

  boolean involvesRevert(int table) {
    return operation == Operation.REVERT || wasReverted(table);
  }

  private boolean wasReverted(int table) {
    return both().anyMatch(commit -> commit.isRevert && commit.wrote(table));
  }

  private static boolean picksFrom(List<Commit> picker, List<Commit> other, int table) {
    return picker.stream()
        .anyMatch(
            pick ->
                other.contains(pick.origin)
                    && pick.origin.addedRowsTo(table)
                    && pick.addedRowsTo(table));
  }

  /** The rule on a range that one side overwrote; each list holds the rows that a side changed. */
  Conflict overwritten(int table, List<Row> targetWrote, List<Row> sourceWrote) {
    if (operation == Operation.MERGE
        && !wasReverted(table)
        && (overwrites(target, table, sourceWrote) || overwrites(source, table, targetWrote))) {
      return Conflict.YES;
    }
    return Conflict.allowedIf(
        both()
            .flatMap(commit -> Stream.of(commit, commit.origin))
            .anyMatch(
                commit ->
                    commit != null
                        && commit.overwrite != null
                        && commit.overwrite.table() == table));
  }

  private static boolean overwrites(List<Commit> commits, int table, List<Row> written) {
    return commits.stream()
        .map(commit -> commit.overwrite)
        .anyMatch(
            overwrite ->
                overwrite != null
                    && overwrite.table() == table
                    && written.stream().anyMatch(overwrite.range()));
  }

  private Stream<Commit> both() {
    return Stream.concat(target.stream(), source.stream());
  }
}
