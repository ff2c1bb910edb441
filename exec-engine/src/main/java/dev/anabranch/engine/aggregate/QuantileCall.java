package dev.anabranch.engine.aggregate;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.Decimals;
import dev.anabranch.engine.function.aggregate.Percentiles;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.sort.ExternalSort;
import dev.anabranch.engine.sort.Quickselect;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.storage.spill.SpillFile;
import dev.anabranch.storage.spill.StoredBatch;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A median or a percentile of numbers or times. Each group keeps its values in an array, as longs
 * that sort alike, and selects from it. Groups too large for that are sorted on disk.
 */
final class QuantileCall implements CallState {
  private static final int MAX_GROUPS_TO_SPILL = 1024;
  private static final int BYTES_PER_GROUP = 48;
  private static final List<DataType> SPILLED = List.of(DataType.INT, DataType.BIGINT);
  private static final long[] NONE = {};

  private final int[] arguments;
  private final boolean interpolates;
  private final boolean floating;
  private final OperatorContext context;
  private final List<StoredBatch> spilled = new ArrayList<>();
  private @Nullable SpillFile file;
  private long maxBytes = Long.MAX_VALUE;
  private long valueBytes;
  private int groupCount;
  private long[][] values = {};
  private int[] sizes = {};

  /** From each group's first row. Null until it has one. */
  private @Nullable Setting[] settings = {};

  private Setting lastSetting = new Setting(0.5, false);
  private long[] onDisk = {};
  private long @Nullable [][] foundOnDisk;

  private record Setting(@Nullable Double fraction, boolean descending) {}

  QuantileCall(AggregateCall call, List<Column> input, OperatorContext context) {
    this.arguments = Batches.positions(call.arguments(), input);
    this.interpolates = !call.function().equals("percentile_disc");
    this.floating = call.arguments().get(0).type().kind().isFloatingPoint();
    this.context = context.serial();
  }

  static boolean takes(AggregateCall call) {
    if (!List.of("median", "percentile_cont", "percentile_disc").contains(call.function())) {
      return false;
    }
    DataType type = call.arguments().get(0).type();
    return type.kind().isFloatingPoint()
        || (type.layout() == Layout.LONG && type.precision() <= Decimals.LONG_DIGITS);
  }

  @Override
  public void ensureGroups(int count) {
    if (count > sizes.length) {
      int known = sizes.length;
      sizes = Arrays.copyOf(sizes, Math.max(count, 2 * known));
      settings = Arrays.copyOf(settings, sizes.length);
      values = Arrays.copyOf(values, sizes.length);
      Arrays.fill(values, known, sizes.length, NONE);
    }
    groupCount = Math.max(groupCount, count);
  }

  @Override
  public void add(int @Nullable [] groups, Vector[] input, int count) {
    Vector flat = input[arguments[0]].flat();
    boolean[] nulls = flat.nulls();
    for (int row = 0; row < count; row++) {
      if (nulls == null || !nulls[row]) {
        int group = groups == null ? 0 : groups[row];
        int size = sizes[group]++;
        if (size == values[group].length) {
          grow(group, size + 1);
          settings[group] = settings[group] == null ? settingOf(input, row) : settings[group];
        }
        values[group][size] =
            floating ? ordered(Double.doubleToLongBits(flat.doubles()[row])) : flat.longs()[row];
      }
    }
    spillIfLarge();
  }

  /** Makes a double's bits sort as a long, and turns them back. */
  private static long ordered(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }

  private Setting settingOf(Vector[] input, int row) {
    if (arguments.length > 1) {
      Setting setting =
          new Setting(
              (Double) Values.get(input[arguments[1]], row),
              arguments.length > 2 && Boolean.TRUE.equals(Values.get(input[arguments[2]], row)));
      lastSetting = setting.equals(lastSetting) ? lastSetting : setting;
    }
    return lastSetting;
  }

  private void grow(int group, int needed) {
    int capacity =
        (int)
            Math.min(
                Integer.MAX_VALUE - 16, Math.max(Math.max(needed, 2), 2L * values[group].length));
    valueBytes += 8L * (capacity - values[group].length);
    values[group] = Arrays.copyOf(values[group], capacity);
  }

  @Override
  public void merge(CallState source, int[] sourceGroups, int[] targetGroups, int count) {
    QuantileCall other = (QuantileCall) source;
    for (int i = 0; i < count; i++) {
      int group = targetGroups[i];
      int more = other.sizes[sourceGroups[i]];
      settings[group] = settings[group] == null ? other.settings[sourceGroups[i]] : settings[group];
      if (isTooLarge(valueBytes + 16L * more)) {
        spill(group, other.values[sourceGroups[i]], more);
      } else {
        int size = Math.addExact(sizes[group], more);
        if (size > values[group].length) {
          grow(group, size);
        }
        System.arraycopy(other.values[sourceGroups[i]], 0, values[group], sizes[group], more);
        sizes[group] = size;
      }
    }
  }

  @Override
  public void spillBeyond(long bytes) {
    maxBytes = bytes;
  }

  private boolean isTooLarge(long bytes) {
    return bytes > maxBytes && groupCount <= MAX_GROUPS_TO_SPILL;
  }

  private void spillIfLarge() {
    if (isTooLarge(valueBytes)) {
      spillAll();
    }
  }

  private void spillAll() {
    for (int group = 0; group < groupCount; group++) {
      spill(group, values[group], sizes[group]);
      values[group] = NONE;
      sizes[group] = 0;
    }
    valueBytes = 0;
  }

  private void spill(int group, long[] some, int count) {
    Vector[] columns = Batches.newVectors(SPILLED);
    for (int from = 0; from < count; from += context.batchRows()) {
      int rows = Math.min(context.batchRows(), count - from);
      Arrays.stream(columns).forEach(column -> column.reset(rows));
      Arrays.fill(columns[0].longs(), 0, rows, group);
      System.arraycopy(some, from, columns[1].longs(), 0, rows);
      file = file == null ? context.spill().newFile(SPILLED) : file;
      spilled.add(context.spill(file, new Batch(columns, rows)));
    }
    onDisk = onDisk.length < sizes.length ? Arrays.copyOf(onDisk, sizes.length) : onDisk;
    onDisk[group] += count;
  }

  @Override
  public void finish(int from, int count, Vector out) {
    if (!spilled.isEmpty() && foundOnDisk == null) {
      foundOnDisk = searchDisk();
    }
    out.reset(count);
    for (int row = 0; row < count; row++) {
      int group = from + row;
      long rows = foundOnDisk == null ? sizes[group] : onDisk[group];
      long[] ranks = ranksOf(group, rows);
      if (ranks == null) {
        out.setNull(row);
        continue;
      }
      long[] found = foundOnDisk == null ? select(group, ranks) : foundOnDisk[group];
      Setting setting = requireNonNull(settings[group]);
      if (!floating) {
        out.longs()[row] = found[0];
        continue;
      }
      double below = Double.longBitsToDouble(ordered(found[setting.descending() ? 1 : 0]));
      double above = Double.longBitsToDouble(ordered(found[setting.descending() ? 0 : 1]));
      out.doubles()[row] =
          interpolates
              ? Percentiles.interpolate(
                  below, above, Percentiles.position(requireNonNull(setting.fraction()), rows))
              : below;
    }
  }

  /** The two ranks that the result needs, ascending, and equal or adjacent. Null if it is null. */
  private long @Nullable [] ranksOf(int group, long rows) {
    Setting setting = settings[group];
    if (setting == null || setting.fraction() == null) {
      return null;
    }
    double fraction = Percentiles.requireFraction(setting.fraction());
    double position =
        interpolates
            ? Percentiles.position(fraction, rows)
            : (double) Percentiles.rank(fraction, rows);
    long below = (long) position;
    long above = (long) Math.ceil(position);
    return setting.descending()
        ? new long[] {rows - 1 - above, rows - 1 - below}
        : new long[] {below, above};
  }

  private long[] select(int group, long[] ranks) {
    long first = Quickselect.select(values[group], sizes[group], (int) ranks[0]);
    return new long[] {
      first,
      ranks[0] == ranks[1] ? first : Quickselect.next(values[group], sizes[group], (int) ranks[0])
    };
  }

  private long[][] searchDisk() {
    spillAll();
    long[][] found = new long[groupCount][2];
    List<SortField> fields =
        List.of(new SortField(0, false, false), new SortField(1, false, false));
    try (BatchStream sorted =
        ExternalSort.sort(new StoredRows(SPILLED, spilled), fields, context)) {
      int group = -1;
      long rank = 0;
      long[] wanted = null;
      for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
        for (int row = 0; row < batch.size(); row++, rank++) {
          if (batch.column(0).longs()[row] != group) {
            group = (int) batch.column(0).longs()[row];
            wanted = ranksOf(group, onDisk[group]);
            rank = 0;
          }
          for (int i = 0; wanted != null && i < wanted.length; i++) {
            found[group][i] = rank == wanted[i] ? batch.column(1).longs()[row] : found[group][i];
          }
        }
      }
    }
    return found;
  }

  @Override
  public long retainedBytes() {
    return (long) BYTES_PER_GROUP * sizes.length + valueBytes;
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }
}
