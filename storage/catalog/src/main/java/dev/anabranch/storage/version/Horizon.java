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
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The boundary between the commits whose files vacuums have kept and those that have expired. It
 * only moves forward, so an expired commit is readable again only once a transfer has brought its
 * files back.
 *
 * @param number a log number. All work that began at or after it is retained.
 * @param kept the hashes of the other commits that are retained: older heads and merge bases, and
 *     those that a transfer has brought. The value of the latter is the log number at which that
 *     began, and the same again if it brought what the commit changed.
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
    Set<String> all = new HashSet<>();
    retained.forEach(commit -> all.add(commit.hash().hex()));
    Trie<String> kept = in(record.state()).kept();
    for (Map.Entry<String, String> one : kept.toMap().entrySet()) {
      if (!all.contains(one.getKey()) && arrivalOf(one.getValue()) < number) {
        kept = kept.with(one.getKey(), null);
      }
    }
    for (Commit commit : retained) {
      if (commit.began() < number && kept.get(commit.hash().hex()).isEmpty()) {
        kept = kept.with(commit.hash().hex(), "");
      }
    }
    return update("vacuum", record, number, kept);
  }

  /**
   * The update that retains commits as if their work had begun at {@code began}.
   *
   * @param commits for each, whether what it changed can be read too
   */
  static LogRecord.Update admit(RecordDraft record, long began, Map<Hash, Boolean> commits) {
    Horizon horizon = in(record.state());
    Trie<String> kept = horizon.kept();
    for (Map.Entry<Hash, Boolean> one : commits.entrySet()) {
      String hash = one.getKey().hex();
      String before = kept.get(hash).orElse("");
      long writes = one.getValue() ? began : writesOf(before);
      kept = kept.with(hash, Math.max(began, arrivalOf(before)) + " " + writes);
    }
    return update(ArrivalLog.ACTION, record, horizon.number(), kept);
  }

  private static LogRecord.Update update(
      String action, RecordDraft record, long number, Trie<String> kept) {
    String from = record.state().values().get(KEY).orElse(null);
    return new LogRecord.Update(action, KEY, from, number + " " + kept.save(record.objects()));
  }

  private static long arrivalOf(String value) {
    return value.isEmpty() ? Commit.RECEIVED : Long.parseLong(value.split(" ")[0]);
  }

  private static long writesOf(String value) {
    return value.isEmpty() ? Commit.RECEIVED : Long.parseLong(value.split(" ")[1]);
  }

  /** The commits that a transfer has brought since this log number, or has built on. */
  List<Hash> arrivedSince(long since) {
    return kept.toMap().entrySet().stream()
        .filter(one -> arrivalOf(one.getValue()) >= since)
        .map(one -> new Hash(one.getKey()))
        .toList();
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
    return covers(commit.began()) || covers(writesBegan(commit));
  }

  /** The log number at which the commit's work began, or the transfer that brought all of it. */
  public long writesBegan(Commit commit) {
    return Math.max(commit.began(), writesOf(kept.get(commit.hash().hex()).orElse("")));
  }

  /** Whether work that began at this log number is safe from the vacuums so far. */
  public boolean covers(long began) {
    return number == 0 ? began != Commit.RECEIVED : began >= number;
  }

  public void requireRetained(Commit commit) {
    if (!retains(commit)) {
      throw vacuumed(commit);
    }
  }

  public static AnabranchException vacuumed(Commit commit) {
    if (commit.began() == Commit.RECEIVED) {
      return SqlState.VACUUMED.error(
          "The data of commit %s, made at %s, is not in this warehouse: a shallow clone has left it"
              + " out, or it has been vacuumed. FETCH brings what a merge needs, if the remote has it."
              + " For more, clone again with a greater DEPTH, or none.",
          commit.hash().abbreviated(), commit.time());
    }
    return SqlState.VACUUMED.error(
        "The data of commit %s, made at %s, has been vacuumed. Use a newer commit. A tag keeps a"
            + " commit's data for good.",
        commit.hash().abbreviated(), commit.time());
  }

  boolean retainsFilesOf(CatalogState state) {
    for (Commit source : state.sources()) {
      if (!retains(source)) {
        return false;
      }
    }
    return covers(state.began());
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
