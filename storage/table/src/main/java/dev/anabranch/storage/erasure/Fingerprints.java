package dev.anabranch.storage.erasure;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one erasure remembers of its rows, and of the values that its condition asked for.
 *
 * @param time of the erasure, in microseconds; later than each commit that it saw
 * @param seen the time of the newest commit that had the rows
 * @param condition a hash of the condition
 * @param listed whether that is a list of values. Those have fingerprints too, which stand for the
 *     rows that were deleted before the erasure.
 * @param keys ascending, as are the marks
 */
@SuppressWarnings("ArrayRecordComponent") // There may be millions, and nobody changes them.
public record Fingerprints(
    RowDigest digest,
    long time,
    long seen,
    long condition,
    boolean listed,
    long[] keys,
    long[] marks) {
  boolean has(@Nullable Long key, @Nullable Long mark) {
    return (digest.keyed() && key != null)
        ? contains(keys, key)
        : mark != null && contains(marks, mark);
  }

  private static boolean contains(long[] hashes, long hash) {
    return Arrays.binarySearch(hashes, hash) >= 0;
  }

  /** Whether it came after {@code other} had seen its rows, and so cannot be about earlier ones. */
  boolean follows(Fingerprints other) {
    return time > other.seen;
  }

  /** Whether another warehouse, with these erasures, has asked for all that this one did. */
  boolean isAskedBy(List<Fingerprints> others) {
    return others.stream().anyMatch(one -> one.follows(this) && one.condition == condition)
        || (listed
            && isAmong(others, digest.testsKey() ? Fingerprints::keys : Fingerprints::marks));
  }

  /** Whether it has also found each of the rows. */
  boolean isRepeatedBy(List<Fingerprints> others) {
    return isAskedBy(others)
        && isAmong(others, digest.keyed() ? Fingerprints::keys : Fingerprints::marks);
  }

  private boolean isAmong(List<Fingerprints> others, Function<Fingerprints, long[]> part) {
    List<long[]> later = others.stream().filter(one -> one.follows(this)).map(part).toList();
    return !later.isEmpty()
        && Arrays.stream(part.apply(this))
            .allMatch(hash -> later.stream().anyMatch(some -> contains(some, hash)));
  }
}
