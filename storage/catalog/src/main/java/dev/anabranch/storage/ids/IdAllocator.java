package dev.anabranch.storage.ids;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Allocates, through the log, the ids that must be unique across all branches of a table: field
 * ids, partition field ids and the values of sequences. A field's id follows from a hash of what is
 * asked for, so that clones, which share no log, also agree on equal fields and differ on others.
 */
public final class IdAllocator {
  /** Above the ids that a table is created with. */
  private static final int LOWEST_ADDED_ID = 1 << 20;

  private static final int ADDED_IDS = 1 << 30;

  private final NumberedLog log;
  private final Counters counters;

  /** In a trial, what it has granted in place of the log. */
  private final @Nullable Map<String, Ledger> trial;

  /**
   * A table's ids of one kind: one more than the highest, and the last that each request was given.
   */
  record Ledger(int next, Map<String, Integer> granted) {
    /** The ledger in which the request has its ids: this one, if it already has usable ones. */
    Ledger granting(String request, int count, IntPredicate had) {
      Integer earlier = granted.get(request);
      if (earlier != null && !had.test(earlier)) {
        return this;
      }
      int first = 0;
      for (int attempt = 0; first == 0 || !isFree(first, count, had); attempt++) {
        long bits = Hash.of((request + attempt).getBytes(UTF_8)).prefix();
        first = LOWEST_ADDED_ID + (int) Long.remainderUnsigned(bits, ADDED_IDS);
      }
      Map<String, Integer> more = new HashMap<>(granted);
      more.put(request, first);
      return new Ledger(Math.max(next, first + count), more);
    }

    private boolean isFree(int first, int count, IntPredicate had) {
      return IntStream.range(first, first + count).noneMatch(had.or(granted::containsValue));
    }

    int firstOf(String request) {
      return Objects.requireNonNull(granted.get(request));
    }
  }

  /** The ids that are handed out for each table. */
  public enum Kind {
    FIELD("fields/"),
    PARTITION_FIELD("partition-fields/");

    private final String prefix;

    Kind(String prefix) {
      this.prefix = prefix;
    }
  }

  public IdAllocator(NumberedLog log, CounterBlocks blocks) {
    this.log = log;
    this.counters = blocks.through(log);
    this.trial = null;
  }

  private IdAllocator(IdAllocator real) {
    this.log = real.log;
    this.counters = real.counters;
    this.trial = new HashMap<>();
  }

  /**
   * Grants the field ids that this one would, and writes nothing: for work that is never committed.
   */
  public IdAllocator trial() {
    return new IdAllocator(this);
  }

  /** The log as far as it has been read. */
  public LogState logState() {
    return log.lastKnown();
  }

  /** The newest log number seen so far. New files carry it in their names. */
  public long position() {
    return log.lastKnown().number();
  }

  /**
   * Allocates {@code count} consecutive field ids for a new column, and returns the first. An equal
   * request gets the same ids, so that a column added on two branches merges as one.
   *
   * @param request the column's name and type
   * @param had whether the table has or once had an id, which is then not reused
   */
  public int fieldIds(String table, String request, int count, IntPredicate had) {
    return grant(Kind.FIELD.prefix + table, request, count, had);
  }

  /** The partition field id for this transform of this column, the same on every branch. */
  public int partitionFieldId(String table, int sourceId, String transform) {
    return grant(Kind.PARTITION_FIELD.prefix + table, transform + sourceId, 1, id -> false);
  }

  /** The highest id that any branch of the table has been given since its creation, or -1. */
  public int highest(Kind kind, String table) {
    return ledger(log.latest(), kind.prefix + table).next() - 1;
  }

  /** Reserves ids that another engine chose. Returns false if one may be allocated already. */
  public boolean claim(Kind kind, String table, int first, int last) {
    String key = kind.prefix + table;
    return log.append(
            Cancellation.current(),
            state -> {
              Ledger ledger = ledger(state, key);
              String before = state.values().get(key).orElse(null);
              String after = new String(Json.write(new Ledger(last + 1, ledger.granted())), UTF_8);
              return first < ledger.next()
                  ? Optional.empty()
                  : Optional.of(new LogRecord.Update("reserve", key, before, after));
            })
        .isPresent();
  }

  private static Ledger ledger(LogState state, String key) {
    return state
        .values()
        .get(key)
        .map(text -> Json.read(text.getBytes(UTF_8), Ledger.class, "of the log's key " + key))
        .orElse(new Ledger(0, Map.of()));
  }

  private int grant(String key, String request, int count, IntPredicate had) {
    String digest = Hash.of(request.getBytes(UTF_8)).hex();
    if (trial != null) {
      Ledger known = trial.computeIfAbsent(key, first -> ledger(log.latest(), key));
      Ledger after = known.granting(digest, count, had);
      trial.put(key, after);
      return after.firstOf(digest);
    }
    AtomicInteger first = new AtomicInteger();
    log.append(
        Cancellation.current(),
        state -> {
          String before = state.values().get(key).orElse(null);
          Ledger known = ledger(state, key);
          Ledger after = known.granting(digest, count, had);
          first.set(after.firstOf(digest));
          return after == known
              ? Optional.empty()
              : Optional.of(
                  new LogRecord.Update(
                      "reserve", key, before, new String(Json.write(after), UTF_8)));
        });
    return first.get();
  }

  /** Those of the sequences and identity columns. */
  public Counters counters() {
    return counters;
  }
}
