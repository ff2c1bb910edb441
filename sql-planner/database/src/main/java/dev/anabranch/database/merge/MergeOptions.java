package dev.anabranch.database.merge;

import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.storage.commit.Hash;
import org.jspecify.annotations.Nullable;

/**
 * The options of a merge, a cherry-pick or a revert.
 *
 * @param target the branch that receives the commit
 * @param expectedHead if not null, the statement fails unless this is the target's head
 * @param message the commit message, or null for the default
 */
public record MergeOptions(
    String target,
    @Nullable Hash expectedHead,
    Versioning.Options options,
    @Nullable String message) {
  boolean dryRun() {
    return options.dryRun();
  }

  MergeOptions asDryRun() {
    return new MergeOptions(
        target,
        expectedHead,
        new Versioning.Options(
            options.policy(),
            options.exceptions(),
            options.skipChecks(),
            options.skippedChecks(),
            options.squash(),
            true,
            options.message()),
        message);
  }
}
