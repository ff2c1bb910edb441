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

  private final String hash;
  private volatile @Nullable Unsaved unsaved;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public TailPointer(String hash) {
    this.hash = hash;
  }

  public TailPointer(String hash, Unsaved unsaved) {
    this.hash = hash;
    this.unsaved = unsaved;
  }

  @JsonValue
  public String hash() {
    return hash;
  }

  public @Nullable Unsaved unsaved() {
    return unsaved;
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
