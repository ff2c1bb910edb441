package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Commit;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * What a vacuum must leave whole. A commit that lands after this was worked out holds only files of
 * these commits, and files whose writers began at or after the horizon.
 *
 * @param horizon a log number; 0 if nothing has expired
 * @param commits the retained ones, parents before children
 */
public record Retention(long horizon, List<Commit> commits) {
  static Retention of(long horizon, Set<Commit> retained) {
    return new Retention(
        horizon, retained.stream().sorted(Comparator.comparingLong(Commit::generation)).toList());
  }
}
