package dev.anabranch.storage.iceberg;

import dev.anabranch.storage.metadata.ContentsPointer;
import dev.anabranch.storage.metadata.TailPointer;
import dev.anabranch.storage.tail.Tail;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows at one moment: those of an Iceberg snapshot, as changed by a tail.
 *
 * @param snapshot null if no file was ever written
 */
public record TableContents(@Nullable Snapshot snapshot, Tail tail) {
  public static final TableContents EMPTY = of(null);

  public static TableContents of(@Nullable Snapshot snapshot) {
    return new TableContents(snapshot, Tail.NONE);
  }

  public ContentsPointer pointer() {
    TailPointer newest = tail.pointer();
    return newest != null
        ? ContentsPointer.of(newest)
        : ContentsPointer.ofSnapshot(snapshot == null ? null : snapshot.manifestListLocation());
  }

  public boolean wasNeverWritten() {
    return snapshot == null && tail.isEmpty();
  }

  /** Whether both are stored in the same way, which is cheaper to know than equal rows. */
  public boolean isSameAs(TableContents other) {
    return snapshot == other.snapshot && tail == other.tail;
  }
}
