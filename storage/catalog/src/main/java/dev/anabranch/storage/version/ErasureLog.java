package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.StoredPredicate;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.log.RecordDraft;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The log's part in an erasure. One record says where each retained state of the table is now
 * stored, replaces predicates, and moves the horizon past all earlier work. No commit changes.
 */
public record ErasureLog(NumberedLog log, VersionStore versions) {
  /** Set by each erasure to its record's number and the ids of its tables. */
  public static final String KEY = "erasure";

  /** The value of that key where only other warehouses' erasures have left their notes. */
  public static final String ELSEWHERE = "0";

  private static final String ACTION = "erase";
  private static final String PREDICATES = "#predicate/";
  private static final String WHOLE_TABLE = "all";

  /** The refs at one moment, the log number of that moment, and the commits that they keep. */
  public record Scope(long number, List<Ref> refs, RetainedGraph graph) {}

  /**
   * What an erasure publishes.
   *
   * @param began the log number at which the first of its files was begun
   * @param tables the ids that the table has had
   * @param refs those that have the table, for the reflog
   * @param stored new values of {@code #stored/} keys and others, from the log's state before the
   *     record
   * @param predicates by the name that its commit has for it, what takes a predicate's place
   */
  public record Outcome(
      long began,
      Set<String> tables,
      List<Ref> refs,
      Function<LogState, Map<String, String>> stored,
      Map<Hash, TableChange> predicates) {}

  public Scope scope() {
    LogState state = log.latest();
    List<Ref> refs = RefEntries.in(state);
    return new Scope(state.number(), refs, RetainedGraph.of(refs, Horizon.in(state), versions));
  }

  /** False if the refs are no longer those of the scope. Nothing has then changed. */
  public boolean publish(Scope scope, Outcome outcome, Cancellation cancellation) {
    return log.submitFirst(
        cancellation,
        record -> {
          LogState state = record.state();
          if (!Horizon.in(state).covers(outcome.began())) {
            throw Horizon.overtaken();
          }
          if (!RefEntries.in(state).equals(scope.refs())) {
            return false;
          }
          long number = state.number() + 1;
          Map<String, String> values = new TreeMap<>(outcome.stored().apply(state));
          outcome
              .predicates()
              .forEach(
                  (name, change) ->
                      values.put(
                          PREDICATES + name,
                          change.predicate() == null
                              ? WHOLE_TABLE
                              : StoredPredicate.add(change, record.objects()).hex()));
          values.put(KEY, number + " " + String.join(" ", new TreeSet<>(outcome.tables())));
          List<LogRecord.Update> updates = new ArrayList<>();
          values.forEach(
              (key, value) ->
                  updates.add(
                      new LogRecord.Update(
                          ACTION, key, state.values().get(key).orElse(null), value)));
          outcome
              .refs()
              .forEach(ref -> updates.add(RefEntries.update(ACTION, state, ref.name(), ref)));
          updates.add(Horizon.raise(record, number, scope.graph().commits()));
          record.add(log.author(), updates);
          return true;
        });
  }

  /**
   * Runs work that keeps losing to writers. Those of this JVM wait if they write to one of these
   * branches, and other processes are asked to leave all branches alone for a time.
   *
   * @param since the log number from which on others have been seen to write
   */
  public <T> T undisturbed(
      SortedSet<String> branches,
      Duration time,
      long since,
      Cancellation cancellation,
      Supplier<T> work) {
    Supplier<T> held =
        () -> {
          Runnable release =
              log.claim(RefEntries.keyOf(RecordDraft.ANY), time, since, cancellation);
          try {
            // This turn lets the commits land that were already on their way.
            log.submit(cancellation, record -> true);
            return work.get();
          } finally {
            release.run();
          }
        };
    for (String branch : branches) {
      Supplier<T> inner = held;
      held = () -> new BranchHolds(log.identity(), branch).holding(cancellation, inner);
    }
    return held.get();
  }

  /** The object that now holds the range of a commit's change, if one does. */
  public Optional<Hash> predicateOf(TableChange change) {
    return predicateOf(change, log.lastKnown());
  }

  static Optional<Hash> predicateOf(TableChange change, LogState state) {
    return StoredPredicate.nameIn(change)
        .flatMap(
            name -> {
              String now =
                  state
                      .values()
                      .get(KEY)
                      .flatMap(any -> state.values().get(PREDICATES + name))
                      .orElse(name.hex());
              return now.equals(WHOLE_TABLE) ? Optional.empty() : Optional.of(new Hash(now));
            });
  }

  /** As {@link #latest}, but 0 if that erasure was of another table. */
  public long latestOf(String tableId) {
    return log.latest()
        .values()
        .get(KEY)
        .map(value -> List.of(value.split(" ")))
        .filter(words -> words.contains(tableId))
        .map(words -> Long.parseLong(words.get(0)))
        .orElse(0L);
  }

  /** The number of the latest erasure's record, as the log is now; 0 if there has been none. */
  public long latest() {
    return log.latest()
        .values()
        .get(KEY)
        .map(value -> Long.parseLong(value.split(" ", 2)[0]))
        .orElse(0L);
  }
}
