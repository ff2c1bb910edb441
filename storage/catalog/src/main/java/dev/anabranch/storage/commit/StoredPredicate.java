package dev.anabranch.storage.commit;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.HashedObjects.Kind;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The range of an overwrite, as an object of its own. A commit is never deleted, and a predicate
 * may quote a person's data, so the commit holds only this object's hash.
 *
 * @param salt random, so that the hash cannot confirm a guess at the text
 */
public record StoredPredicate(
    String salt, String sql, @Nullable Map<String, Integer> columns, @Nullable String zone) {
  /** No SQL starts so. */
  private static final String POINTER = "#";

  /** Adds the change's predicate to the batch, and returns its name. */
  public static Hash add(TableChange change, ObjectBatch batch) {
    StoredPredicate stored =
        new StoredPredicate(
            UUID.randomUUID().toString(),
            requireNonNull(change.predicate()),
            change.columns(),
            change.zone());
    return batch.add(Kind.PREDICATE, Json.write(stored), 0);
  }

  /** The change as a commit holds it. */
  static TableChange moveOut(TableChange change, ObjectBatch batch) {
    return change.predicate() == null || nameIn(change).isPresent()
        ? change
        : change.withRange(POINTER + add(change, batch), null, null);
  }

  /** Empty if the change has no predicate, or holds its text, as in format 1 and on Nessie. */
  public static Optional<Hash> nameIn(TableChange change) {
    return Optional.ofNullable(change.predicate())
        .filter(text -> text.startsWith(POINTER))
        .map(text -> new Hash(text.substring(POINTER.length())));
  }
}
