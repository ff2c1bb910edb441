package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call with a {@code FILTER}: passes on the rows where it is true. */
final class FilteredCall implements CallState {
  private final CallState inner;
  private final int filter;
  private final int[] used;
  private final Vector[] kept;
  private int[] rows = {};
  private int[] keptGroups = {};

  FilteredCall(CallState inner, AggregateCall call, List<Column> input) {
    this.inner = inner;
    this.filter = input.indexOf(call.filter());
    List<Column> read = CallState.columns(call);
    this.used = Batches.positions(read.subList(0, read.size() - 1), input);
    this.kept = Batches.newVectors(Batches.types(input));
  }

  @Override
  public void add(int @Nullable [] groups, Vector[] input, int count) {
    if (input[filter].encoding() == Vector.Encoding.CONSTANT) {
      if (Boolean.TRUE.equals(Values.get(input[filter], 0))) {
        inner.add(groups, input, count);
      }
      return;
    }
    rows = Batches.room(rows, count);
    int found = select(input[filter], count, rows);
    if (found == 0) {
      return;
    }
    for (int column : used) {
      Vectors.gather(input[column], rows, found, kept[column]);
    }
    keptGroups = Batches.room(keptGroups, found);
    if (groups != null) {
      pick(groups, rows, found, keptGroups);
    }
    inner.add(groups == null ? null : keptGroups, kept, found);
  }

  @Override
  public void ensureGroups(int count) {
    inner.ensureGroups(count);
  }

  @Override
  public void merge(CallState source, int[] sourceGroups, int[] targetGroups, int count) {
    inner.merge(((FilteredCall) source).inner, sourceGroups, targetGroups, count);
  }

  @Override
  public void finish(int from, int count, Vector out) {
    inner.finish(from, count, out);
  }

  @Override
  public long retainedBytes() {
    return inner.retainedBytes();
  }

  @Override
  public void spillBeyond(long bytes) {
    inner.spillBeyond(bytes);
  }

  @Override
  public void close() {
    inner.close();
  }

  private static int select(Vector condition, int count, int[] rows) {
    boolean encoded = condition.encoding() == Vector.Encoding.DICTIONARY;
    Vector flat = encoded ? condition.values() : condition;
    int[] ids = encoded ? condition.ids() : Vectors.allRows(count);
    long[] values = flat.longs();
    boolean[] nulls = flat.nulls();
    int found = 0;
    for (int row = 0; row < count; row++) {
      rows[found] = row;
      found += (int) values[ids[row]] & (nulls != null && nulls[ids[row]] ? 0 : 1);
    }
    return found;
  }

  private static void pick(int[] groups, int[] rows, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = groups[rows[i]];
    }
  }
}
