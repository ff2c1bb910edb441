package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;

/**
 * What vacuums have left whole. It only ever shrinks, but for the commits that land later.
 *
 * @param number a log number. Whatever a writer made that began at or after it is retained.
 * @param kept the hashes of the retained commits whose writers began before it
 */
public record Horizon(long number, Trie<String> kept) {
  /** Whether all files of the commit's tables are there. */
  public boolean retains(Commit commit) {
    return covers(commit.began()) || kept.get(commit.hash().hex()).isPresent();
  }

  /** Whether the rows that the commit wrote can still be read, and not only those that it left. */
  public boolean retainsWritesOf(Commit commit) {
    return covers(commit.began());
  }

  /** Whether work that began at this log number is safe from the vacuums so far. */
  public boolean covers(long began) {
    return number == 0 || began >= number;
  }

  public void requireRetained(Commit commit) {
    if (!retains(commit)) {
      throw vacuumed(commit);
    }
  }

  public static AnabranchException vacuumed(Commit commit) {
    return SqlState.VACUUMED.error(
        "The data of commit %s, made at %s, has been vacuumed. Use a newer commit. A tag keeps a"
            + " commit's data for good.",
        commit.hash().abbreviated(), commit.time());
  }

  /** Fails if a file that the state names may have been swept, or may be about to be. */
  public void requireWhole(CatalogState state) {
    if (!covers(state.began())) {
      throw overtaken();
    }
    state.sources().forEach(this::requireRetained);
  }

  public static AnabranchException overtaken() {
    return SqlState.LOST_RACE.error(
        "This work began before the time that a VACUUM CATALOG has retained, so its files may be"
            + " gone. Nothing was committed. Run it again.");
  }
}
