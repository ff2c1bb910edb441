package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.commit.TrieStore;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.RecordDraft;
import java.util.HashSet;
import java.util.Set;

/**
 * The boundary between the commits whose files vacuums have kept and those that have expired. It
 * only moves forward, so an expired commit never becomes readable again.
 *
 * @param number a log number. All work that began at or after it is retained.
 * @param kept the hashes of the older commits that are retained too: heads and merge bases
 */
public record Horizon(long number, Trie<String> kept) {
  static final String KEY = "horizon";

  /** The horizon that is in force in this state of the log. */
  public static Horizon in(LogState state) {
    TrieStore<String> tries = state.values().tries();
    return state
        .values()
        .get(KEY)
        .map(value -> value.split(" "))
        .map(parts -> new Horizon(Long.parseLong(parts[0]), tries.at(new Hash(parts[1]))))
        .orElseGet(() -> new Horizon(0, tries.empty()));
  }

  /** The update that moves it to {@code number}, and keeps these commits however old they are. */
  static LogRecord.Update raise(RecordDraft record, long number, Set<Commit> retained) {
    Set<String> older = new HashSet<>();
    retained.stream()
        .filter(commit -> commit.began() < number)
        .forEach(commit -> older.add(commit.hash().hex()));
    Trie<String> kept = in(record.state()).kept();
    for (String hash : kept.toMap().keySet()) {
      kept = older.remove(hash) ? kept : kept.with(hash, null);
    }
    for (String hash : older) {
      kept = kept.with(hash, "");
    }
    String from = record.state().values().get(KEY).orElse(null);
    return new LogRecord.Update("vacuum", KEY, from, number + " " + kept.save(record.objects()));
  }

  /** Whether the commit's tables can still be read in full. */
  public boolean retains(Commit commit) {
    return covers(commit.began()) || kept.get(commit.hash().hex()).isPresent();
  }

  /**
   * Whether what the commit changed can still be read. That takes the snapshots that it went
   * through, and of an older retained commit only the final state is kept.
   */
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

  boolean retainsFilesOf(CatalogState state) {
    return number == 0
        || (covers(state.began()) && state.sources().stream().allMatch(this::retains));
  }

  /** Fails if a vacuum may have deleted a file that the state uses, or may be about to. */
  public void requireFilesRetained(CatalogState state) {
    if (!covers(state.began())) {
      throw overtaken();
    }
    state.sources().forEach(this::requireRetained);
  }

  public static AnabranchException overtaken() {
    return SqlState.LOST_RACE.error(
        "This work began before the time that a VACUUM CATALOG has retained, or before an ERASE, so its files may be"
            + " gone. Nothing was committed. Run it again.");
  }
}
