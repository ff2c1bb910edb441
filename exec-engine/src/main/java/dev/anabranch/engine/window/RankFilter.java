package dev.anabranch.engine.window;

import dev.anabranch.engine.aggregate.GroupFinder;
import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.engine.sort.SortField;
import dev.anabranch.engine.sort.SortPrefixes;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Top-k for each partition, ahead of a window whose rank is filtered. Each thread remembers the
 * best k {@link SortPrefixes} of each partition, and drops a row that k others beat. The window
 * still ranks the rest, which hold all rows up to rank k.
 */
public final class RankFilter implements Transform {
  private static final int MOST_RANKS = 256;
  private static final int MOST_PARTITIONS = 1 << 19;
  private static final int ROWS_PER_VERDICT = 1 << 18;
  private static final Set<String> RANKS = Set.of("row_number", "rank", "dense_rank");

  private final List<DataType> types;
  private final int[] partition;
  private final SortField order;
  private final int ranks;
  private final boolean dense;
  private final OperatorContext context;
  private final Queue<Leaders> idle = new ConcurrentLinkedQueue<>();

  private RankFilter(
      Plan.Window window, int ranks, boolean dense, List<Column> input, OperatorContext context) {
    this.types = Batches.types(input);
    this.partition = Batches.positions(window.partition(), input);
    this.order = SortField.of(window.order(), input).get(0);
    this.ranks = ranks;
    this.dense = dense;
    this.context = context;
  }

  /** The rows, less those that surely fail the condition. Other calls than ranks need them all. */
  public static Operator apply(
      Operator rows,
      List<Column> input,
      Plan.Window window,
      List<WindowCall> calls,
      Expr condition,
      OperatorContext context) {
    if (window.order().isEmpty()
        || !calls.stream().allMatch(call -> RANKS.contains(call.call().function()))) {
      return rows;
    }
    for (Expr conjunct : Exprs.conjuncts(condition)) {
      for (WindowCall call : calls) {
        long most = highestRank(conjunct, call.call().output());
        if (most >= 1 && most <= MOST_RANKS) {
          return () -> {
            RankFilter filter =
                new RankFilter(
                    window,
                    (int) most,
                    call.call().function().equals("dense_rank"),
                    input,
                    context);
            return rows.open().through(filter).onClose(() -> filter.idle.forEach(Leaders::stop));
          };
        }
      }
    }
    return rows;
  }

  /** The rank up to which a condition lets rows pass; 0 if it sets no such bound. */
  private static long highestRank(Expr condition, Column rank) {
    if (!(condition instanceof Expr.Call call) || call.arguments().size() != 2) {
      return 0;
    }
    int side = call.arguments().indexOf(rank);
    if (side < 0
        || !(call.arguments().get(1 - side) instanceof Expr.Literal literal
            && literal.value() instanceof Long bound)) {
      return 0;
    }
    String below = side == 0 ? "<" : ">";
    return call.function().equals("=") || call.function().equals(below + "=")
        ? bound
        : call.function().equals(below) && bound > 0 ? bound - 1 : 0;
  }

  @Override
  public State newState() {
    Leaders used = idle.poll();
    return used == null ? new Leaders() : used;
  }

  private final class Leaders implements State {
    private final Reservation reservation =
        context.memory().reservation("the leading rows of a window");
    private final Vector[] outputs = Batches.newVectors(types);
    private final List<DataType> keyTypes = Arrays.stream(partition).mapToObj(types::get).toList();
    private GroupTable table = new GroupTable(keyTypes);

    /** Null once filtering has proved to be of no use, or too large. */
    private @Nullable GroupFinder finder = new GroupFinder(table, keyTypes);

    /** For each partition, its best prefixes in order. */
    private long[] best = {};

    private long[] prefixes = {};
    private int[] groups = {};
    private int[] rows = {};
    private int seen;
    private int passed;
    private int verdicts;
    private @Nullable Batch output;

    @Override
    public void push(Batch batch) {
      int count = batch.size();
      output = batch;
      if (finder == null || !findPartitions(finder, batch)) {
        stop();
        return;
      }
      prefixes = prefixes.length < count ? new long[2 * count] : prefixes;
      rows = Batches.room(rows, count);
      SortPrefixes.of(batch.column(order.position()), order, count, prefixes);
      int found = 0;
      for (int row = 0; row < count; row++) {
        int last = (groups[row] + 1) * ranks - 1;
        if (prefixes[row] <= best[last]) {
          rows[found++] = row;
          insert(prefixes[row], last);
        }
      }
      output = found == count ? batch : Batches.gather(batch.columns(), rows, found, outputs);
      judge(count, found);
    }

    private boolean findPartitions(GroupFinder groupFinder, Batch batch) {
      groups = Batches.room(groups, batch.size());
      if (partition.length > 0) {
        groupFinder.find(Batches.pick(batch.columns(), partition), batch.size(), groups);
      }
      long needed = (long) ranks * Math.max(1, table.size());
      if (table.size() > MOST_PARTITIONS
          || !context.tryReserveSpillable(
              reservation,
              2 * table.retainedBytes()
                  + groupFinder.retainedBytes()
                  + 8 * Math.max(best.length, 3 * needed))) {
        return false;
      }
      if (needed > best.length) {
        int known = best.length;
        best = Arrays.copyOf(best, (int) (2 * needed));
        Arrays.fill(best, known, best.length, Long.MAX_VALUE);
      }
      return true;
    }

    private void insert(long prefix, int last) {
      int first = last - ranks + 1;
      int at = last;
      while (at > first && best[at - 1] > prefix) {
        at--;
      }
      if (!dense || at == first || best[at - 1] != prefix) {
        System.arraycopy(best, at, best, at + 1, last - at);
        best[at] = prefix;
      }
    }

    /** The first rows of each partition all pass, so the first verdict counts for nothing. */
    private void judge(int count, int found) {
      seen += count;
      passed += found;
      if (seen >= ROWS_PER_VERDICT) {
        if (verdicts++ > 0 && passed > seen / 4 * 3) {
          stop();
        }
        seen = 0;
        passed = 0;
      }
    }

    void stop() {
      if (finder != null) {
        finder = null;
        table = new GroupTable(keyTypes);
        best = new long[0];
        reservation.close();
      }
    }

    @Override
    public @Nullable Batch poll() {
      Batch result = output;
      output = null;
      return result;
    }

    @Override
    public void release() {
      idle.add(this);
    }
  }
}
