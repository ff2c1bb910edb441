package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.jspecify.annotations.Nullable;

/**
 * Names a table's rows as they were stored at some moment: by the tail, which knows its snapshot,
 * or else by the snapshot's manifest list. A table that was never written has neither.
 */
public record ContentsPointer(@Nullable String manifestList, @Nullable TailPointer tail) {
  public static final ContentsPointer EMPTY = new ContentsPointer(null, null);

  /** No location starts so. */
  static final String TAIL = "tail ";

  public static ContentsPointer of(TailPointer tail) {
    return new ContentsPointer(null, tail);
  }

  public static ContentsPointer ofSnapshot(@Nullable String manifestList) {
    return new ContentsPointer(manifestList, null);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static ContentsPointer parse(String text) {
    return text.startsWith(TAIL)
        ? of(new TailPointer(text.substring(TAIL.length())))
        : ofSnapshot(text);
  }

  @JsonValue
  @Nullable String text() {
    return tail == null ? manifestList : TAIL + tail.hash();
  }
}
