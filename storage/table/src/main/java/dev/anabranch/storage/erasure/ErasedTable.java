package dev.anabranch.storage.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The log's note of a table that rows were erased from.
 *
 * @param ids all that it has had
 * @param began the log number at which its latest erasure began
 * @param number that of the newest record which that erasure had seen when it ended
 * @param time as in that erasure's fingerprints
 * @param file the key of the file with the fingerprints of all its erasures
 */
public record ErasedTable(List<String> ids, long began, long number, long time, String file) {
  public static final String KEY = "erased";
  private static final String FOLDER = "erased/";
  private static final Pattern FILE = Pattern.compile(FOLDER + "([0-9]{1,18})-([0-9a-f]{40})");

  public ErasedTable {
    ids = ids.stream().distinct().sorted().toList();
  }

  public static List<ErasedTable> in(Warehouse warehouse) {
    return in(warehouse.tables().ids().logState());
  }

  static List<ErasedTable> in(LogState state) {
    return state
        .values()
        .get(KEY)
        .map(
            value ->
                List.of(
                    Json.read(
                        value.getBytes(UTF_8), ErasedTable[].class, "of the log's key " + KEY)))
        .orElse(List.of());
  }

  static String valueOf(List<ErasedTable> all) {
    return new String(Json.write(all), UTF_8);
  }

  /** The fingerprints of a warehouse's erasures from the table with one of these ids. */
  static List<Fingerprints> fingerprintsOf(Collection<String> ids, Warehouse warehouse) {
    return in(warehouse).stream()
        .filter(table -> table.isAmong(ids))
        .flatMap(table -> table.read(warehouse.store()).stream())
        .toList();
  }

  boolean isAmong(Collection<String> others) {
    return !Collections.disjoint(ids, others);
  }

  List<Fingerprints> read(ObjectStore store) {
    Matcher name = FILE.matcher(file);
    if (!name.matches()) {
      throw StoreErrors.damaged(
          store.locationOf("log"), "it names a file of fingerprints outside " + FOLDER);
    }
    byte[] content = store.read(file);
    if (!name.group(2).equals(Hash.of(content).hex())) {
      throw StoreErrors.damaged(store.locationOf(file), "its content does not match its name");
    }
    return List.of(Json.read(content, Fingerprints[].class, store.locationOf(file)));
  }

  /** Stores a new erasure's fingerprints with the table's earlier ones. Nothing is logged. */
  public static ErasedTable write(
      Set<String> ids, Fingerprints latest, long began, Warehouse warehouse) {
    List<Fingerprints> all = new ArrayList<>(fingerprintsOf(ids, warehouse));
    all.add(latest);
    return write(ids, all, began, warehouse);
  }

  static ErasedTable write(
      Collection<String> ids, List<Fingerprints> all, long began, Warehouse warehouse) {
    byte[] content = Json.write(all);
    String file = FOLDER + began + "-" + Hash.of(content);
    warehouse.store().put(file, content);
    long time = all.stream().mapToLong(Fingerprints::time).max().orElse(0);
    return new ErasedTable(List.copyOf(ids), began, began, time, file);
  }

  /** The key's value for the record after {@code state}, with this in place of earlier notes. */
  public String addTo(LogState state) {
    List<ErasedTable> all = new ArrayList<>();
    List<String> allIds = new ArrayList<>(ids);
    for (ErasedTable other : in(state)) {
      if (other.isAmong(ids)) {
        allIds.addAll(other.ids);
      } else {
        all.add(other);
      }
    }
    all.add(new ErasedTable(allIds, began, state.number(), time, file));
    return valueOf(all);
  }

  ErasedTable withIds(Collection<String> more) {
    return new ErasedTable(
        Stream.concat(ids.stream(), more.stream()).toList(), began, number, time, file);
  }

  /** Deletes the files that no note names, and that no work which can still land has written. */
  public static void sweep(Warehouse warehouse) {
    LogState state = warehouse.tables().ids().logState();
    Set<String> named = in(state).stream().map(ErasedTable::file).collect(toSet());
    Horizon horizon = Horizon.in(state);
    try (Stream<ObjectStore.Listed> all = warehouse.store().list(FOLDER)) {
      all.map(listed -> FILE.matcher(listed.key()))
          .filter(
              name ->
                  name.matches()
                      && !named.contains(name.group())
                      && !horizon.covers(Long.parseLong(name.group(1))))
          .toList()
          .forEach(name -> warehouse.store().delete(name.group()));
    }
  }
}
