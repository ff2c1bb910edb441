package dev.anabranch.storage.warehouse;

import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.log.FormatVersion;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file that makes a folder a warehouse.
 *
 * @param id random; the paths of the warehouse's own table files contain it
 * @param refs {@code nessie} if that server keeps the refs; null if the log does
 */
record Marker(int format, String id, @Nullable String refs) {
  static final String NESSIE = "nessie";

  private static final String KEY = "anabranch.json";
  private static final String FIRST_RECORD = "log/0/000000000000";
  private static final String SCRATCH_KEYS = "anabranch.";

  /** Reads the marker. An empty folder gets one, unless the connection may not write. */
  static Marker open(ObjectStore store, boolean readOnly, boolean onNessie) {
    return findOrCreate(store, readOnly, onNessie).requireRefs(store, onNessie);
  }

  static boolean isIn(ObjectStore store) {
    return store.size(KEY).isPresent();
  }

  /** Reads the marker of a warehouse that is already open. */
  static Marker read(ObjectStore store) {
    return parse(store, store.read(KEY));
  }

  /**
   * Refuses a mismatch in where refs are kept: the warehouse would look empty, and writes be lost.
   */
  private Marker requireRefs(ObjectStore store, boolean onNessie) {
    if (onNessie != NESSIE.equals(refs)) {
      throw SqlState.CANNOT_CONNECT.error(
          onNessie
              ? "The warehouse at %s keeps its own branches. Leave out nessie.uri, or name another location."
              : "The branches of the warehouse at %s are in a Nessie server. Name it with nessie.uri.",
          store.root());
    }
    return this;
  }

  private static Marker findOrCreate(ObjectStore store, boolean readOnly, boolean onNessie) {
    Optional<byte[]> content = store.find(KEY);
    if (content.isEmpty()) {
      // Nessie's other clients may keep their tables in the same folder.
      Optional<String> stranger =
          onNessie
              ? Optional.of(FIRST_RECORD).filter(key -> store.size(key).isPresent())
              : findStranger(store);
      // Look for the marker again: the files found may be those of a concurrent creator.
      if (store.size(KEY).isEmpty()) {
        return create(store, readOnly, onNessie, stranger);
      }
    }
    return parse(store, content.orElseGet(() -> store.read(KEY)));
  }

  private static Marker parse(ObjectStore store, byte[] bytes) {
    Marker marker = FormatVersion.read(bytes, Marker.class, store.locationOf(KEY));
    if (!String.valueOf(marker.id()).matches("[0-9a-f]{16}")) {
      throw StoreErrors.damaged(store.locationOf(KEY), "it holds no warehouse id");
    }
    return marker;
  }

  /** Hidden files at the top, such as {@code .gitkeep}, do not make a folder someone else's. */
  private static Optional<String> findStranger(ObjectStore store) {
    try (Stream<ObjectStore.Listed> all = store.list("")) {
      return all.map(ObjectStore.Listed::key)
          .filter(
              key -> key.contains("/") || !(key.startsWith(".") || key.startsWith(SCRATCH_KEYS)))
          .findAny();
    }
  }

  /** Returns the marker of whoever was first. */
  private static Marker create(
      ObjectStore store, boolean readOnly, boolean onNessie, Optional<String> stranger) {
    if (stranger.isPresent()) {
      if (store.size(FIRST_RECORD).isPresent()) {
        throw StoreErrors.missing(store.locationOf(KEY));
      }
      throw SqlState.CANNOT_CONNECT.error(
          "%s is not an Anabranch warehouse, and is not empty: it holds %s. Name an empty or a new"
              + " folder.",
          store.root(), stranger.get());
    }
    if (readOnly) {
      throw absent(store);
    }
    requireConditionalWrites(store);
    String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    Marker ours = new Marker(FormatVersion.VERSION, id, onNessie ? NESSIE : null);
    boolean first = store.createIfAbsent(KEY, Json.write(ours));
    if (!onNessie) {
      new DiskReserve(store).fill();
    }
    return first ? ours : read(store);
  }

  static AnabranchException absent(ObjectStore store) {
    return SqlState.CANNOT_CONNECT.error(
        "There is no warehouse at %s, and read_only=true creates none. Check the location.",
        store.root());
  }

  /**
   * Some S3-compatible servers accept If-None-Match and ignore it. Two commits could then both win.
   */
  private static void requireConditionalWrites(ObjectStore store) {
    String scratch = SCRATCH_KEYS + UUID.randomUUID();
    store.createIfAbsent(scratch, new byte[] {1});
    boolean overwrote = store.createIfAbsent(scratch, new byte[] {2});
    store.delete(scratch);
    if (overwrote) {
      throw SqlState.CANNOT_CONNECT.error(
          "The store at %s ignores conditional writes (If-None-Match), so commits could be lost."
              + " Use a store that honours them.",
          store.root());
    }
  }
}
