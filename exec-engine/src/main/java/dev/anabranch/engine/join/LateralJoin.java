package dev.anabranch.engine.join;

import dev.anabranch.engine.expression.Bindings;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.FlowStream;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs the right side once for each left row, on the thread that has that row. The output is all
 * the left's columns, then the right's or the mark.
 */
public final class LateralJoin implements Transform {
  private final JoinKind kind;
  private final List<Column> left;
  private final List<DataType> added;
  private final Function<OperatorContext, Operator> right;
  private final OperatorContext context;
  private final Queue<Loop> idle = new ConcurrentLinkedQueue<>();

  /**
   * The join's condition, if any, is a filter inside the right side.
   *
   * @param added the types of the right side's columns; under a mark, its one column is the test
   * @param right makes one thread's copy of the right side
   */
  public LateralJoin(
      JoinKind kind,
      List<Column> left,
      List<DataType> added,
      Function<OperatorContext, Operator> right,
      OperatorContext context) {
    this.kind = kind;
    this.left = left;
    this.added = added;
    this.right = right;
    this.context = context;
  }

  @Override
  public State newState() {
    Loop used = idle.poll();
    return used == null ? new Loop() : used;
  }

  private final class Loop implements State {
    private final Bindings bindings = new Bindings(context.bindings());
    private final OperatorContext serial = context.serial(bindings);
    private final Operator operator = right.apply(serial);
    private final Vector[] leftOutputs = Batches.newVectors(Batches.types(left));
    private final Vector[] addedOutputs = Batches.newVectors(added);
    private final int[] leftRows = new int[context.batchRows()];
    private int count;
    private Batch input = Batches.EMPTY;
    private int row;

    /** The current row's matches, the batch of them being read, and how many came so far. */
    private @Nullable BatchStream matches;

    private Batch batch = Batches.EMPTY;
    private int position;
    private long matchCount;

    @Override
    public void push(Batch rows) {
      input = rows;
      row = 0;
    }

    @Override
    public @Nullable Batch poll() {
      if (row == input.size()) {
        return null;
      }
      count = 0;
      Batches.clear(addedOutputs);
      while (row < input.size() && count < leftRows.length) {
        if (matches == null) {
          matches = openMatches();
        }
        if (kind.returnsRight()) {
          takePairs(matches);
        } else {
          testExistence(matches);
        }
      }
      Batches.gather(input.columns(), leftRows, count, leftOutputs);
      Vector[] columns = Arrays.copyOf(leftOutputs, left.size() + added.size());
      System.arraycopy(addedOutputs, 0, columns, left.size(), added.size());
      return new Batch(columns, count);
    }

    private BatchStream openMatches() {
      context.check();
      for (int column = 0; column < left.size(); column++) {
        bindings.set(left.get(column), input.column(column), row);
      }
      batch = Batches.EMPTY;
      position = 0;
      matchCount = 0;
      return new FlowStream(operator.open(), serial, true);
    }

    private void takePairs(BatchStream stream) {
      if (position == batch.size()) {
        Batch next = stream.next();
        if (next == null) {
          if (matchCount == 0 && kind != JoinKind.INNER) {
            Arrays.stream(addedOutputs).forEach(output -> Values.add(output, null));
            leftRows[count++] = row;
          }
          nextRow();
          return;
        }
        batch = next;
        position = 0;
        matchCount += next.size();
        if (matchCount > 1 && kind == JoinKind.SINGLE) {
          throw JoinSpec.secondMatch();
        }
      }
      int taken = Math.min(batch.size() - position, leftRows.length - count);
      Batches.append(batch.columns(), Batches.range(position, taken), taken, addedOutputs);
      Arrays.fill(leftRows, count, count + taken, row);
      position += taken;
      count += taken;
    }

    private void testExistence(BatchStream stream) {
      byte verdict = Verdict.FALSE;
      while (verdict != Verdict.TRUE) {
        Batch next = stream.next();
        if (next == null) {
          break;
        }
        for (int i = 0; i < next.size() && verdict != Verdict.TRUE; i++) {
          byte found = kind == JoinKind.MARK ? Verdict.of(next.column(0).flat(), i) : Verdict.TRUE;
          verdict = (byte) Math.max(verdict, found);
        }
      }
      if (kind == JoinKind.MARK) {
        addedOutputs[0].resize(count + 1);
        Verdict.write(verdict, addedOutputs[0], count);
      }
      leftRows[count] = row;
      count += Verdict.returnsRow(kind, verdict) ? 1 : 0;
      nextRow();
    }

    private void nextRow() {
      closeMatches();
      row++;
    }

    private void closeMatches() {
      BatchStream open = matches;
      matches = null;
      if (open != null) {
        open.close();
      }
    }

    @Override
    public void release() {
      closeMatches();
      idle.add(this);
    }
  }
}
