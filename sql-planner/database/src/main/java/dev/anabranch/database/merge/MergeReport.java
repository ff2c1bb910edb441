package dev.anabranch.database.merge;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.context.Checks;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outcome of a merge, rendered as result rows or as an error. */
record MergeReport(
    Proposal proposal,
    String target,
    CatalogMerge.Outcome outcome,
    List<Checks.Outcome> failedChecks) {
  private static final int MAX_NAMED = 10;
  static final List<Field> COLUMNS =
      Stream.of("message", "contentName", "status", "commitHash")
          .map(name -> new Field(name, DataType.VARCHAR))
          .toList();

  private boolean succeeded() {
    return outcome.conflicts().isEmpty() && failedChecks.isEmpty();
  }

  /** For a branch that just moves, and takes even a broken view as it is. */
  MergeReport withoutConflicts() {
    return new MergeReport(
        proposal,
        target,
        new CatalogMerge.Outcome(outcome.state(), outcome.changed(), List.of()),
        failedChecks);
  }

  void throwIfRefused() {
    if (!outcome.conflicts().isEmpty()) {
      throw SqlState.MERGE_CONFLICT.error(
          "Cannot %s. %s Nothing was changed. %s",
          action(),
          listConflicts(),
          new ConflictAdvice(proposal, target, outcome.conflicts()).text());
    }
    if (!failedChecks.isEmpty()) {
      throw SqlState.CHECK_FAILED.error(
          "Cannot %s. %s Nothing was changed. Mend the rows and try again, or add SKIP CHECKS (%s) to let them in as they are.",
          action(),
          failedChecks.stream().map(MergeReport::describe).collect(joining(" ")),
          failedChecks.stream()
              .map(check -> Parser.quoteIfNeeded(check.name()))
              .distinct()
              .collect(joining(", ")));
    }
  }

  private String listConflicts() {
    List<String> all = outcome.conflicts().stream().map(MergeReport::describe).distinct().toList();
    return all.stream().limit(MAX_NAMED).collect(joining(" "))
        + (all.size() > MAX_NAMED ? " There are " + (all.size() - MAX_NAMED) + " more." : "");
  }

  private String action() {
    return proposal.action(target);
  }

  private static String describe(CatalogMerge.Unresolved conflict) {
    return conflict.name() + " is in conflict: " + conflict.conflict().reason() + ".";
  }

  private static String describe(Checks.Outcome check) {
    return check.offendingRows() == 0
        ? "The check '%s' fails. %s".formatted(check.name(), check.sample())
        : "The check '%s' finds %d %s: %s."
            .formatted(
                check.name(),
                check.offendingRows(),
                check.offendingRows() == 1 ? "row" : "rows",
                check.sample());
  }

  /**
   * The result's rows.
   *
   * @param head the target's head after the merge, or null for a dry run
   * @param details more to say of some changed objects, by name
   */
  Result toResult(String summary, @Nullable Hash head, Map<String, String> details) {
    String hash = head == null ? null : head.hex();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    rows.add(
        succeeded()
            ? Arrays.asList(summary, null, "SUCCESS", hash)
            : Arrays.asList("Cannot " + action() + ".", null, "FAILURE", null));
    for (String name : outcome.changed()) {
      String message =
          (head == null ? "Would change. " : "Changed. ") + details.getOrDefault(name, "");
      rows.add(Arrays.asList(message.strip(), name, "SUCCESS", hash));
    }
    outcome.conflicts().stream()
        .map(
            conflict ->
                Arrays.<Object>asList(describe(conflict), conflict.name(), "CONFLICT", null))
        .distinct()
        .forEach(rows::add);
    for (Checks.Outcome check : failedChecks) {
      rows.add(Arrays.asList(describe(check), check.name(), "CHECK_FAILED", null));
    }
    return Result.command(
        ResultStream.of(COLUMNS, rows), succeeded() ? outcome.changed().size() : 0);
  }
}
