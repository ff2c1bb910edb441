package dev.anabranch.storage.log;

import dev.anabranch.storage.commit.ObjectBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The log record being made. The changes that wait together are decided into it one by one. */
public final class RecordDraft {
  /** Ends a claim on all keys that start as it does. No ref has this in its name. */
  public static final String ANY = "~";

  /** No further change joins a record whose objects have reached this size. */
  private static final int FULL_BYTES = 1 << 20;

  private final LogState base;
  private final @Nullable String claimedKey;
  private final ObjectBatch objects = new ObjectBatch();
  private final List<LogRecord.Entry> entries = new ArrayList<>();
  private LogState state;

  RecordDraft(LogState base, @Nullable String claimedKey) {
    this.base = base;
    this.claimedKey = claimedKey;
    this.state = base;
  }

  /** What the next entry follows directly: the last record, and the entries so far. */
  public LogState state() {
    return state;
  }

  /** The objects that ride in the record. Add only those that the next entry needs. */
  public ObjectBatch objects() {
    return objects;
  }

  public void add(String author, List<LogRecord.Update> updates) {
    entries.add(new LogRecord.Entry(author, updates));
    state = state.with(updates);
    for (LogRecord.Update update : updates) {
      if (update.to() != null) {
        objects.referToWords(update.to());
      }
    }
  }

  /** Whether another process has asked that this key be left alone for now. */
  public boolean isClaimed(String key) {
    return covers(claimedKey, key);
  }

  static boolean covers(@Nullable String claimed, String key) {
    return claimed != null
        && (claimed.endsWith(ANY)
            ? key.regionMatches(0, claimed, 0, claimed.length() - ANY.length())
            : claimed.equals(key));
  }

  LogState base() {
    return base;
  }

  List<LogRecord.Entry> entries() {
    return entries;
  }

  /** It grows with anything that is added. */
  long extent() {
    return entries.size() + objects.bytes();
  }

  boolean isFull() {
    return objects.bytes() >= FULL_BYTES;
  }
}
