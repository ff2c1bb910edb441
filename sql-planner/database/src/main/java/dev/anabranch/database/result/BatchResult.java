package dev.anabranch.database.result;

import org.jspecify.annotations.Nullable;

/** The result of a batch: an update count for each entry, and the generated keys. */
public record BatchResult(long[] updateCounts, @Nullable ResultStream generatedKeys) {}
