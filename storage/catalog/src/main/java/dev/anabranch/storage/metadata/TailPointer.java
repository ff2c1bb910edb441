package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Names the newest node of a table's tail, by its hash. Until a log record holds the node, this is
 * also the only way to it, so whatever names a tail keeps it alive.
 */
public final class TailPointer {
  /** A node that exists only in memory. */
  public interface Unsaved {
    byte[] content();

    @Nullable TailPointer previous();

    /** A log record holds it now. */
    void landed();
  }

  /** A look-up of the log that found no flush of this tail on a metadata file. */
  private record Unflushed(String path, Object logStamp) {}

  private final String hash;
  private volatile @Nullable Unflushed unflushed;
  private volatile @Nullable Unsaved unsaved;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public TailPointer(String hash) {
    this.hash = hash;
  }

  /** For a new node, of which no log that was read before can have a flush. */
  public TailPointer(String hash, Unsaved unsaved, @Nullable TailPointer previous) {
    this.hash = hash;
    this.unflushed = previous == null ? null : previous.unflushed;
    this.unsaved = unsaved;
  }

  @JsonValue
  public String hash() {
    return hash;
  }

  public @Nullable Unsaved unsaved() {
    return unsaved;
  }

  /** Whether a log with this stamp is known to have no flush of it. */
  public boolean isUnflushed(String path, Object logStamp) {
    Unflushed known = unflushed;
    return known != null && known.logStamp() == logStamp && known.path().equals(path);
  }

  public void markUnflushed(String path, Object logStamp) {
    unflushed = new Unflushed(path, logStamp);
  }

  public void markSaved() {
    unsaved = null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TailPointer pointer && hash.equals(pointer.hash);
  }

  @Override
  public int hashCode() {
    return hash.hashCode();
  }

  @Override
  public String toString() {
    return hash;
  }
}
