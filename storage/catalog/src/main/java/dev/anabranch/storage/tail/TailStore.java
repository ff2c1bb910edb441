package dev.anabranch.storage.tail;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.memory.HeapCache;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Reads and caches tails. They are written with the commits that name them. */
public final class TailStore {
  private final Function<Hash, byte[]> objects;
  private final Function<Schema, List<DataType>> types;
  private final HeapCache<String, Tail> cache = new HeapCache<>("tails");

  /**
   * Reads nothing yet.
   *
   * @param objects gives a node's bytes, checked against its hash
   * @param types gives a schema's columns in SQL's types
   */
  public TailStore(Function<Hash, byte[]> objects, Function<Schema, List<DataType>> types) {
    this.objects = objects;
    this.types = types;
  }

  public Tail read(@Nullable TailPointer pointer) {
    Tail tail = find(pointer);
    if (tail != null) {
      return tail;
    }
    Deque<byte[]> unread = new ArrayDeque<>();
    for (TailPointer next = pointer; tail == null; tail = find(next)) {
      unread.push(objects.apply(new Hash(requireNonNull(next).hash())));
      next = TailCodec.previousOf(unread.getFirst());
    }
    for (byte[] content : unread) {
      tail = TailCodec.decode(content, tail, true, types);
      remember(tail);
    }
    return tail;
  }

  private @Nullable Tail find(@Nullable TailPointer pointer) {
    if (pointer == null) {
      return Tail.NONE;
    }
    Tail unsaved = Tail.unsavedAt(pointer);
    return unsaved != null ? unsaved : cache.find(pointer.hash());
  }

  /** The length of a node that a log record holds. */
  public long storedBytes(Hash node) {
    return objects.apply(node).length;
  }

  /** The base of a tail that begins now. */
  public TailBase newBase(@Nullable String manifestList, Schema schema) {
    return new TailBase(manifestList, schema, types.apply(schema));
  }

  /** The tail with one more segment. Nothing is written. */
  public Tail append(Tail tail, TailBase base, Segment segment) {
    return tail.append(base, segment, this);
  }

  void remember(Tail tail) {
    cache.put(
        requireNonNull(tail.pointer()).hash(),
        tail,
        tail.size().heapBytes() - tail.previous().size().heapBytes());
  }
}
