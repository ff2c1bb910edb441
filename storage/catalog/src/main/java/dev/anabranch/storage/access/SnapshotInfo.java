package dev.anabranch.storage.access;

import dev.anabranch.storage.commit.Hash;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One write in a table's history.
 *
 * @param time when it became visible
 * @param commit the one that made it visible; none in a catalog without versions
 * @param manifestList null for a small write whose state was never stored as plain Iceberg
 */
public record SnapshotInfo(
    long id,
    @Nullable Long parentId,
    Instant time,
    @Nullable Hash commit,
    @Nullable String operation,
    @Nullable String manifestList,
    @Nullable Map<String, String> summary) {}
