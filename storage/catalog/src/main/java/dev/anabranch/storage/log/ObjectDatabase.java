package dev.anabranch.storage.log;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedFolder;
import dev.anabranch.storage.commit.HashedObjects;
import dev.anabranch.storage.commit.ObjectBatch;
import dev.anabranch.storage.commit.ObjectBatch.NewObject;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.object.WriteGroup;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The objects in the log's records and in loose files. One is looked for in the record being made,
 * then where a hint points, then in its loose file, and at last through the {@link ObjectIndex}.
 */
final class ObjectDatabase implements HashedObjects {
  /** Reading one node reads its whole record, so larger sets of nodes are written loose. */
  private static final int MOST_PACKED_NODE_BYTES = 256 << 10;

  private static final int PREFIX_DIGITS = 16;

  private final LogFiles files;
  private final IoPool ioPool;
  private final Supplier<LogState> latest;
  private final LocationHints hints = new LocationHints();
  private final RecordCache records;
  private final ObjectIndex index;
  private final @Nullable TailChains chains;
  private volatile @Nullable ObjectBatch waiting;

  /** {@code latest} reads the log to its end, which needs no object. */
  ObjectDatabase(LogFiles files, IoPool ioPool, Supplier<LogState> latest) {
    this.files = files;
    this.ioPool = ioPool;
    this.latest = latest;
    this.records = new RecordCache(files, hints);
    this.index = new ObjectIndex(files, records);
    this.chains = files.isRemote() ? new TailChains(records) : null;
  }

  RecordCache records() {
    return records;
  }

  ObjectIndex index() {
    return index;
  }

  @Override
  public Found read(Kind kind, Hash hash) {
    ObjectBatch batch = waiting;
    NewObject unsent = batch == null ? null : batch.find(hash);
    if (batch != null && unsent != null) {
      return new Found(unsent.content(), unsent.began(), "of a new record", batch.keepHints());
    }
    long hinted = hints.find(hash);
    Found found = hinted == LocationHints.UNKNOWN ? null : findIn(hinted, kind, hash);
    if (found == null && kind.folder() != null) {
      found = findLoose(kind, hash);
    }
    if (found == null) {
      ObjectIndex.Query query = new ObjectIndex.Query(hash.prefix(), -1, false);
      found = search(query, number -> findIn(number, kind, hash));
    }
    if (found == null) {
      throw missing(kind, hash, hinted);
    }
    return found;
  }

  private <T> @Nullable T search(ObjectIndex.Query query, LongFunction<@Nullable T> visit) {
    LogState state = latest.get();
    return index.search(query, state.since(), state.number(), visit);
  }

  private @Nullable Found findIn(long number, Kind kind, Hash hash) {
    Cancellation.current().check();
    TailChains chain = kind == Kind.TAIL ? chains : null;
    if (chain != null) {
      chain.beforeReading(number);
    }
    RecordCache.Read read = records.read(number);
    for (PackedObject object : read.record().objects()) {
      byte[] content = object.hash().equals(hash) ? object.content() : null;
      if (content != null) {
        String location = files.locationOf(number);
        if (!Hash.of(content).equals(hash)) {
          throw StoreErrors.damaged(location, "its object " + hash + " does not match its hash");
        }
        if (chain != null) {
          chain.afterReading(object, number);
        }
        long began = Objects.requireNonNullElse(object.began(), 0L);
        return new Found(content, began, location, read.hints());
      }
    }
    return null;
  }

  private @Nullable Found findLoose(Kind kind, Hash hash) {
    HashedFolder folder = folderOf(kind);
    return folder
        .find(hash)
        .map(content -> new Found(content, 0, folder.locationOf(hash), () -> {}))
        .orElse(null);
  }

  private HashedFolder folderOf(Kind kind) {
    return new HashedFolder(files.store(), requireNonNull(kind.folder(), "A tail is never loose"));
  }

  private AnabranchException missing(Kind kind, Hash hash, long hinted) {
    if (kind.folder() != null) {
      return StoreErrors.missing(folderOf(kind).locationOf(hash));
    }
    return SqlState.MISSING_FILE.error(
        "The rows %s are not in %s. A vacuum may have removed them.",
        hash,
        hinted == LocationHints.UNKNOWN
            ? files.store().locationOf(LogLayout.FOLDER)
            : files.locationOf(hinted));
  }

  @Override
  public List<Hash> commitsStartingWith(String digits) {
    Set<Hash> found = new LinkedHashSet<>();
    boolean whole = Hash.isFullHash(digits);
    long hinted = whole ? hints.find(new Hash(digits)) : LocationHints.UNKNOWN;
    LongFunction<@Nullable Boolean> visit =
        number -> {
          for (PackedObject object : records.read(number).record().objects()) {
            if (object.is(Kind.COMMIT) && object.hash().hex().startsWith(digits)) {
              found.add(object.hash());
            }
          }
          return (whole && !found.isEmpty()) ? Boolean.TRUE : null;
        };
    if (hinted == LocationHints.UNKNOWN || visit.apply(hinted) == null) {
      found.addAll(folderOf(Kind.COMMIT).startingWith(digits));
      if (!whole || found.isEmpty()) {
        int length = Math.min(PREFIX_DIGITS, digits.length());
        int unknownBits = 4 * (PREFIX_DIGITS - length);
        long bits = HexFormat.fromHexDigitsToLong(digits, 0, length) << unknownBits;
        search(new ObjectIndex.Query(bits, -1L << unknownBits, true), visit);
      }
    }
    return List.copyOf(found);
  }

  @Override
  public void writeLoose(List<NewObject> objects) {
    WriteGroup group = new WriteGroup(files.store(), ioPool);
    objects.forEach(object -> folderOf(object.kind()).in(group).write(object.content()));
    group.await();
  }

  /** Lets the batch's objects be read while their record is being made. Null ends that. */
  void setWaiting(@Nullable ObjectBatch batch) {
    waiting = batch;
  }

  /** The batch as the objects of record {@code number}, but for any that are written loose now. */
  List<PackedObject> pack(ObjectBatch batch, long number) {
    List<NewObject> objects = batch.objects();
    if (batch.bytes() > MOST_PACKED_NODE_BYTES) {
      List<NewObject> nodes = objects.stream().filter(one -> one.kind() == Kind.NODE).toList();
      if (nodes.stream().mapToLong(node -> node.content().length).sum() > MOST_PACKED_NODE_BYTES) {
        writeLoose(nodes);
        objects = objects.stream().filter(one -> one.kind() != Kind.NODE).toList();
      }
    }
    List<PackedObject> packed = new ArrayList<>(objects.size());
    for (NewObject one : objects) {
      packed.add(PackedObject.of(one, chains == null ? null : chains.earlier(one, batch, number)));
    }
    return packed;
  }

  /** Where the objects are that the batch refers to, as far as that is known without a request. */
  Map<String, Long> hintsFor(ObjectBatch batch) {
    Map<String, Long> told = new TreeMap<>();
    for (Hash hash : batch.references()) {
      long number = batch.find(hash) == null ? hints.find(hash) : LocationHints.UNKNOWN;
      if (number != LocationHints.UNKNOWN) {
        told.put(hash.hex().substring(0, PREFIX_DIGITS), number);
      }
    }
    return told;
  }

  /** Takes note of a record that was read as the log's next. */
  void replayed(LogRecord record) {
    records.add(record);
    if (chains != null) {
      chains.note(record);
    }
  }

  /** Takes note of our own record, whose objects are cached by those who made them. */
  void landed(LogRecord record, ObjectBatch batch) {
    if (chains != null) {
      chains.note(record);
    }
    batch.stored(records.note(record));
  }
}
