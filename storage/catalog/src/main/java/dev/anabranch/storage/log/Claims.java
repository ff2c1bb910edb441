package dev.anabranch.storage.log;

import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.UniqueNames;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The one file through which a starving writer asks the other processes to wait. It is a lease, and
 * only advice: commits are safe without it, so no failure here is reported.
 */
final class Claims {
  private static final long LONGEST_MILLIS = Duration.ofMinutes(1).toMillis();

  /** A claim is believed this long past its end by the wall clock, which may be another host's. */
  private static final long CLOCK_SKEW_MILLIS = Duration.ofSeconds(10).toMillis();

  /**
   * The file's content.
   *
   * @param key the key of the log that others are to leave alone; null for the whole log
   * @param time when it was made, in milliseconds since 1970
   * @param millis how long it lasts, for each reader from when it first sees it
   */
  record Claim(String id, String writer, @Nullable String key, long time, long millis) {}

  private record Seen(Claim claim, long sinceNanos) {
    boolean isOver() {
      long millis = Math.min(claim.millis(), LONGEST_MILLIS);
      return System.nanoTime() - sinceNanos > Duration.ofMillis(millis).toNanos()
          || System.currentTimeMillis() - claim.time() > millis + CLOCK_SKEW_MILLIS;
    }
  }

  private final ObjectStore store;
  private final String writer;
  private volatile @Nullable Seen seen;

  Claims(ObjectStore store, String writer) {
    this.store = store;
    this.writer = writer;
  }

  /** Reads the file, and deletes it if its time is over, so that nobody else waits for it. */
  void look() {
    try {
      Claim claim =
          store
              .find(LogLayout.CLAIM)
              .map(json -> Json.read(json, Claim.class, LogLayout.CLAIM))
              .orElse(null);
      Seen before = seen;
      Seen now =
          claim == null || (before != null && before.claim().equals(claim))
              ? (claim == null ? null : before)
              : new Seen(claim, System.nanoTime());
      seen = now;
      if (now != null && now.isOver()) {
        delete();
      }
    } catch (AnabranchException e) {
      seen = null;
      if (e.state() == SqlState.DAMAGED_FILE) {
        delete();
      }
    }
  }

  /** Another writer's claim, as of the last {@link #look}. */
  @Nullable Claim ofOthers() {
    Seen last = seen;
    return last == null || last.isOver() || writer.equals(last.claim().writer())
        ? null
        : last.claim();
  }

  /** Makes a claim in place of any of ours. Null if another writer has one, or the store fails. */
  @Nullable Claim make(@Nullable String key, Duration time) {
    look();
    if (ofOthers() != null) {
      return null;
    }
    Claim claim =
        new Claim(UniqueNames.next(), writer, key, System.currentTimeMillis(), time.toMillis());
    try {
      if (seen != null) {
        store.put(LogLayout.CLAIM, Json.write(claim));
      } else if (!store.createIfAbsent(LogLayout.CLAIM, Json.write(claim))) {
        look();
        return null;
      }
    } catch (AnabranchException e) {
      return null;
    }
    seen = new Seen(claim, System.nanoTime());
    return claim;
  }

  /** Whether the claim was still in force at the last {@link #look}. */
  boolean holds(@Nullable Claim claim) {
    Seen last = seen;
    return last != null && last.claim().equals(claim) && !last.isOver();
  }

  void release(@Nullable Claim claim) {
    if (holds(claim)) {
      delete();
    }
  }

  private void delete() {
    try {
      store.delete(LogLayout.CLAIM);
      seen = null;
    } catch (AnabranchException ignored) {
      // It ends by itself.
    }
  }
}
