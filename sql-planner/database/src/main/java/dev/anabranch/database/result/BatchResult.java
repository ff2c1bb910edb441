package dev.anabranch.database.result;

import org.jspecify.annotations.Nullable;

/** What a batch gave: an update count for each of its entries, and the keys that they made. */
public record BatchResult(long[] updateCounts, @Nullable ResultStream generatedKeys) {}
