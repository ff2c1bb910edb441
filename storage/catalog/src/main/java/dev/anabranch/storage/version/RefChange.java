package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Hash;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A line of the reflog.
 *
 * @param number its record in the warehouse's log, which changes that waited together share
 * @param action {@code create}, {@code commit}, {@code merge}, {@code assign}, {@code drop}, {@code
 *     protect}, {@code unprotect}, {@code expire} or {@code erase}
 * @param from null if the ref was created
 * @param to null if the ref was dropped
 */
public record RefChange(
    long number,
    Instant time,
    String author,
    String action,
    String name,
    Ref.Type type,
    @Nullable Hash from,
    @Nullable Hash to) {
  /** The commit that this change made; null if it made none. */
  public @Nullable Hash madeCommit() {
    return RefEntries.makesCommit(this) ? to : null;
  }
}
