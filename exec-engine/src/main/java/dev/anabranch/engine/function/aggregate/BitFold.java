package dev.anabranch.engine.function.aggregate;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.cast.BitStrings;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Combines each group's bit strings, which must be of one length. */
final class BitFold implements Accumulator {
  private static final int BYTES_PER_GROUP = 48;

  private final LongFold.Operation operation;
  private final List<@Nullable String> results = new ArrayList<>();
  private long bits;

  BitFold(LongFold.Operation operation) {
    this.operation = operation;
  }

  @Override
  public void ensureGroups(int count) {
    while (results.size() < count) {
      results.add(null);
    }
  }

  @Override
  public void add(int[] groupIds, Vector[] arguments, int count) {
    for (int row = 0; row < count; row++) {
      fold(groupIds[row], (String) Values.get(arguments[0], row));
    }
  }

  @Override
  public void merge(Accumulator source, int[] sourceGroups, int[] targetGroups, int count) {
    for (int i = 0; i < count; i++) {
      fold(targetGroups[i], ((BitFold) source).results.get(sourceGroups[i]));
    }
  }

  private void fold(int group, @Nullable String value) {
    String known = results.get(group);
    if (value != null) {
      bits += known == null ? value.length() : 0;
      results.set(
          group, known == null ? value : BitStrings.combined(known, value, operation::apply));
    }
  }

  @Override
  public void finish(int from, int count, Vector out) {
    out.reset(count);
    for (int row = 0; row < count; row++) {
      Values.set(out, row, results.get(from + row));
    }
  }

  @Override
  public long retainedBytes() {
    return (long) BYTES_PER_GROUP * results.size() + bits;
  }
}
