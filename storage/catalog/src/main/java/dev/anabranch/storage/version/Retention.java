package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Commit;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * The commits whose files a vacuum must keep. It stays valid under concurrent writers: a later
 * commit can use only files of these commits, and files begun at or after the horizon.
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
