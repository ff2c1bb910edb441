package dev.anabranch.database.merge;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.database.context.CatalogReads;
import dev.anabranch.database.context.Checks;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.version.Ref;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The checks that guard one merge: the result's, and the target's too, so that a branch cannot get
 * past one by dropping or weakening it.
 */
final class MergeChecks {
  private final String branch;
  private final Versioning.Options options;
  private final MergeContext context;

  /**
   * Those that passed in an earlier state, and what they read. One runs again only if that has
   * changed.
   */
  private final Map<CheckEntry, CatalogReads> passed = new HashMap<>();

  private final Set<CheckEntry> skipped = new HashSet<>();
  private boolean onlyReplaced;

  MergeChecks(MergeOptions merge, MergeContext context) {
    this.branch = merge.target();
    this.options = merge.options();
    this.context = context;
  }

  /**
   * Finds what {@code SKIP CHECKS} names. A protected branch skips only its own version of a check
   * that the source has replaced, and runs the replacement.
   */
  void chooseFor(CatalogState base, CatalogState target, CatalogState source) {
    skipped.clear();
    onlyReplaced = false;
    if (!skipsAny()) {
      return;
    }
    Ref ref = context.versions().ref(branch);
    boolean replaced = !options.skipChecks();
    for (String name : options.skippedChecks()) {
      Optional<CheckEntry> ours = target.check(name);
      Optional<CheckEntry> theirs = source.check(name);
      if (ours.isEmpty() && theirs.isEmpty()) {
        throw SqlState.UNKNOWN_OBJECT.error(
            "SKIP CHECKS names '%s', which neither side has. SHOW CHECKS lists them.", name);
      }
      replaced &=
          ours.isPresent()
              && theirs.isPresent()
              && !theirs.equals(ours)
              && !theirs.equals(base.check(name));
      ours.ifPresent(skipped::add);
      theirs.filter(check -> !ref.isProtected()).ifPresent(skipped::add);
    }
    if (!replaced) {
      ref.requireUnprotected("a merge into it may skip only a check that the source has replaced");
    }
    onlyReplaced = ref.isProtected();
  }

  boolean skipsAny() {
    return options.skipChecks() || !options.skippedChecks().isEmpty();
  }

  boolean skipsOnlyReplaced() {
    return onlyReplaced;
  }

  boolean areAny(CatalogState target, CatalogState source) {
    return !toRun(target, source).isEmpty();
  }

  private List<CheckEntry> toRun(CatalogState target, CatalogState other) {
    return options.skipChecks()
        ? List.of()
        : Stream.of(target, other)
            .flatMap(state -> state.entries(CheckEntry.class).stream())
            // A policy may have kept the target's version, which nothing then replaces.
            .filter(
                check ->
                    !skipped.contains(check)
                        || (onlyReplaced && other.check(check.name()).equals(Optional.of(check))))
            .distinct()
            .toList();
  }

  List<Checks.Outcome> failures(CatalogState target, CatalogState merged) {
    List<CheckEntry> checks = toRun(target, merged);
    passed.keySet().retainAll(checks);
    passed.values().removeIf(reads -> !reads.holdIn(merged));
    List<Checks.Outcome> failures = new ArrayList<>();
    for (CheckEntry check : checks) {
      if (!passed.containsKey(check)) {
        CatalogReads reads = new CatalogReads(merged);
        Checks.Outcome outcome = Checks.run(context, check, reads.watched());
        if (outcome.ok()) {
          passed.put(check, reads);
        } else {
          failures.add(outcome);
        }
      }
    }
    return failures;
  }

  boolean stillPassIn(CatalogState later) {
    return passed.values().stream().allMatch(reads -> reads.holdIn(later));
  }
}
