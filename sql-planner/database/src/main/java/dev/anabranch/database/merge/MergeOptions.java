package dev.anabranch.database.merge;

import dev.anabranch.compiler.parse.Versioning;
import dev.anabranch.storage.commit.Hash;
import org.jspecify.annotations.Nullable;

/**
 * How a merge, a pick or a revert is to land.
 *
 * @param target the branch that takes it
 * @param expectedHead it lands only while the target's head is this
 * @param message null for the usual one
 */
public record MergeOptions(
    String target,
    @Nullable Hash expectedHead,
    Versioning.Options options,
    @Nullable String message,
    boolean dryRun) {}
