package dev.anabranch.storage.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.ObjectBatch.NewObject;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The log's part in a transfer from another warehouse: it is announced, its objects are stored, and
 * one last record retains its commits and moves the refs.
 *
 * <p>Arriving files keep their names, which so tell a vacuum nothing of when they came. The
 * announcement lists them instead, and a vacuum spares what is listed until its horizon has passed
 * the transfer's start. From then on the transfer cannot land, like any other work.
 */
public record ArrivalLog(NumberedLog log, ObjectStore store) {
  static final String ACTION = "receive";

  private static final String LATEST = "arrival";
  private static final String ORIGINS = "origins";
  private static final String COPIED_NUMBER = "copied-number";
  private static final String LISTS = "arrivals/";

  /**
   * What a transfer publishes.
   *
   * @param began the log number at which it first looked at this warehouse
   * @param objects those that are not stored yet
   * @param bases commits of this warehouse whose files it builds on
   * @param retained the commits that it makes readable, and whether that includes what they changed
   * @param values gives other keys and their new values, null to remove one
   */
  public record Arrival(
      long began,
      List<NewObject> objects,
      Set<Commit> bases,
      Map<Hash, Boolean> retained,
      Function<LogState, Map<String, @Nullable String>> values) {}

  /** The number of the record that announced the latest transfer; -1 if there was none. */
  public static long latestIn(LogState state) {
    return state.values().get(LATEST).map(Long::parseLong).orElse(-1L);
  }

  /** The ids of the other warehouses whose files may be here. */
  public static List<String> originsIn(LogState state) {
    return state.values().get(ORIGINS).map(ids -> List.of(ids.split(" "))).orElse(List.of());
  }

  /** The highest log number in the name of a file that a copy of this warehouse has sent; or -1. */
  public long highestCopiedNumber() {
    return copiedNumberIn(log.latest());
  }

  private static long copiedNumberIn(LogState state) {
    return state.values().get(COPIED_NUMBER).map(Long::parseLong).orElse(-1L);
  }

  /**
   * Announces a transfer. Once this returns, no vacuum that lets it land deletes what it needs.
   *
   * @param names the keys of its files and of its flushes
   * @param copiedNumber the highest log number in the names of those that have this warehouse's id
   */
  public void announce(
      long began,
      Collection<String> names,
      Set<String> origins,
      long copiedNumber,
      Cancellation cancellation) {
    byte[] list = String.join("\n", names).getBytes(UTF_8);
    store.put(LISTS + began + "-" + Hash.of(list), list);
    long number =
        log.submitFirst(
            cancellation,
            record -> {
              LogState state = record.state();
              if (!Horizon.in(state).covers(began)) {
                throw Horizon.overtaken();
              }
              Map<String, @Nullable String> values = new TreeMap<>();
              values.put(LATEST, Long.toString(state.number() + 1));
              Set<String> all = new TreeSet<>(origins);
              all.addAll(originsIn(state));
              values.put(ORIGINS, all.isEmpty() ? null : String.join(" ", all));
              if (copiedNumber > Math.max(state.number(), copiedNumberIn(state))) {
                values.put(COPIED_NUMBER, Long.toString(copiedNumber));
              }
              record.add(log.author(), updates(values, state));
              return state.number() + 1;
            });
    Sweep.awaitNotice(log, number, cancellation);
  }

  private static List<LogRecord.Update> updates(
      Map<String, @Nullable String> values, LogState state) {
    List<LogRecord.Update> updates = new ArrayList<>();
    values.forEach(
        (key, value) -> {
          String before = state.values().get(key).orElse(null);
          if (!Objects.equals(before, value)) {
            updates.add(new LogRecord.Update(ACTION, key, before, value));
          }
        });
    return updates;
  }

  /** Stores objects in a record of their own. No commit among them can be read yet. */
  public void store(List<NewObject> objects, Cancellation cancellation) {
    log.submitFirst(
        cancellation,
        record -> {
          objects.forEach(record.objects()::addCopy);
          return true;
        });
  }

  /** Lands the transfer, with the changes of refs that {@code decide} makes. It may refuse them. */
  public void publish(
      Arrival arrival,
      Consumer<RefEdit> decide,
      Function<Hash, Commit> commits,
      Cancellation cancellation) {
    log.submitFirst(
        cancellation,
        record -> {
          LogState state = record.state();
          RefEdit edit = new RefEdit(state);
          decide.accept(edit);
          Horizon horizon = Horizon.in(state);
          Stream<Commit> known =
              edit.targets().stream()
                  .filter(hash -> !arrival.retained().containsKey(hash))
                  .map(commits);
          if ((!arrival.retained().isEmpty() && !horizon.covers(arrival.began()))
              || !Stream.concat(known, arrival.bases().stream()).allMatch(horizon::retains)) {
            throw Horizon.overtaken();
          }
          List<LogRecord.Update> updates = updates(arrival.values().apply(state), state);
          updates.addAll(edit.updates());
          arrival.objects().forEach(record.objects()::addCopy);
          if (!arrival.retained().isEmpty()) {
            updates.add(Horizon.admit(record, arrival.began(), arrival.retained()));
          }
          if (!updates.isEmpty()) {
            record.add(log.author(), updates);
          }
          return true;
        });
  }

  /** Changes refs to commits that are here already. */
  public void edit(Consumer<RefEdit> decide, Function<Hash, Commit> commits) {
    publish(
        new Arrival(0, List.of(), Set.of(), Map.of(), state -> Map.of()),
        decide,
        commits,
        Cancellation.current());
  }

  /** What the transfers have listed that began at or after the horizon. */
  Set<String> listedSince(long horizon) {
    Set<String> names = new HashSet<>();
    for (String key : lists(began -> began >= horizon)) {
      // One that is gone was deleted under a later horizon, which the caller notices.
      byte[] list = store.find(key).orElse(null);
      if (list != null && !key.endsWith(Hash.of(list).hex())) {
        throw StoreErrors.damaged(store.locationOf(key), "its content does not match its name");
      } else if (list != null) {
        names.addAll(List.of(new String(list, UTF_8).split("\n")));
      }
    }
    return names;
  }

  void deleteListsBefore(long horizon) {
    lists(began -> began < horizon).forEach(store::delete);
  }

  private List<String> lists(LongPredicate wanted) {
    try (Stream<ObjectStore.Listed> all = store.list(LISTS)) {
      return all.map(ObjectStore.Listed::key)
          .filter(key -> key.matches(LISTS + "[0-9]{1,18}-[0-9a-f]+"))
          .filter(key -> wanted.test(Long.parseLong(key, LISTS.length(), key.indexOf('-'), 10)))
          .toList();
    }
  }
}
