package dev.anabranch.storage.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.commit.ObjectBatch.NewObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hashed object inside a log record. A tail or a predicate that a vacuum has emptied has no
 * content.
 *
 * @param kind a {@link Kind}'s name, or one that only a newer driver knows
 * @param began for a commit, the log number at which its writer began
 * @param earlier for a tail on a remote store, the records that hold its ancestors, nearest first,
 *     each as its distance from the one before
 * @param text the content of a commit or a node, which is JSON
 * @param data the content of a tail or a predicate
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record PackedObject(
    String kind,
    Hash hash,
    @Nullable Long began,
    @Nullable List<Long> earlier,
    @Nullable String text,
    byte @Nullable [] data) {

  static PackedObject of(NewObject object, @Nullable List<Long> earlier) {
    boolean binary = object.kind().isRemovable();
    return new PackedObject(
        object.kind().name(),
        object.hash(),
        object.kind() == Kind.COMMIT ? Long.valueOf(object.began()) : null,
        earlier,
        binary ? null : new String(object.content(), UTF_8),
        binary ? object.content() : null);
  }

  boolean is(Kind wanted) {
    return kind.equals(wanted.name());
  }

  byte @Nullable [] content() {
    return text == null ? data : text.getBytes(UTF_8);
  }

  int length() {
    return text != null ? text.length() : data != null ? data.length : 0;
  }
}
