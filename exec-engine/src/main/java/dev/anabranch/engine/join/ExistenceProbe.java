package dev.anabranch.engine.join;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.expression.Evaluator;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The probe phase of semi, anti and mark joins, which only ask whether a left row has a match. If
 * the left side probes, its rows are returned batch by batch. If it is the build side, they are
 * flagged here and returned by {@link BuildTail}.
 */
final class ExistenceProbe implements Transform.State {
  private final JoinTable table;
  private final JoinSpec spec;
  private final Matches matches;
  private final PairColumns outputs;
  private final PairColumns testColumns;
  private final @Nullable Evaluator test;
  private final Queue<JoinTable.Lookup> lookups = new ArrayDeque<>();
  private JoinTable.Lookup lookup;
  private Batch input = Batches.EMPTY;
  private boolean finished;
  private byte[] verdicts = {};
  private int[] returned = {};

  ExistenceProbe(JoinTable table, OperatorContext context) {
    this.table = table;
    this.spec = table.spec;
    this.matches = new Matches(table, context);
    this.outputs = new PairColumns(spec.outputs(), table);
    List<Column> tested = spec.hasTest() ? Matches.columnsOf(spec.test(), spec) : List.of();
    this.testColumns = new PairColumns(tested, table);
    this.test = spec.hasTest() ? context.evaluator(List.of(spec.test()), tested) : null;
    this.lookup = table.main;
  }

  @Override
  public void push(Batch batch) {
    input = batch;
    finished = false;
    if (verdicts.length < batch.size()) {
      verdicts = new byte[batch.size()];
    }
    Arrays.fill(verdicts, 0, batch.size(), Verdict.FALSE);
    if (table.nullRows != null) {
      lookups.add(table.nullRows);
    }
    if (spec.comparedCount() > 0 && IntStream.range(0, batch.size()).anyMatch(this::comparesNull)) {
      lookups.add(table.allRows());
    }
    start(table.main);
  }

  private boolean comparesNull(int row) {
    for (int i = 0; i < spec.comparedCount(); i++) {
      if (input.column(spec.keyCount() + i).isNull(row)) {
        return true;
      }
    }
    return false;
  }

  private void start(JoinTable.Lookup next) {
    lookup = next;
    matches.start(input, next);
    if (next.verdict() == Verdict.UNKNOWN) {
      boolean forEveryRow = next.equals(table.nullRows);
      matches.retain(row -> verdicts[row] == Verdict.FALSE && (forEveryRow || comparesNull(row)));
    }
    if (keysDecide()) {
      matches.firstOnly();
    }
  }

  private boolean keysDecide() {
    return !matches.isFiltered() && !lookup.tests();
  }

  @Override
  public @Nullable Batch poll() {
    if (finished) {
      return null;
    } else if (matches.hasMore()) {
      updateVerdicts(matches.advance());
      matches.skipWhile(row -> verdicts[row] >= lookup.verdict());
    } else if (!lookups.isEmpty()) {
      start(lookups.remove());
    }
    finished = !matches.hasMore() && lookups.isEmpty();
    return finished && !spec.buildsLeft() ? results() : Batches.EMPTY;
  }

  private void updateVerdicts(int count) {
    int[] probeRows = matches.probeRows;
    int[] buildRows = matches.buildRows;
    if (spec.buildsLeft() && keysDecide()) {
      raiseChains(buildRows, count);
      return;
    }
    Vector tested =
        lookup.tests() && count > 0
            ? requireNonNull(test)
                .evaluate(testColumns.gather(input, probeRows, buildRows, count, false))[0]
                .flat()
            : null;
    for (int i = 0; i < count; i++) {
      byte verdict = tested == null ? lookup.verdict() : Verdict.of(tested, i);
      if (spec.buildsLeft()) {
        table.raise(buildRows[i], verdict);
      } else {
        verdicts[probeRows[i]] = (byte) Math.max(verdicts[probeRows[i]], verdict);
      }
    }
  }

  private void raiseChains(int[] firstRows, int count) {
    boolean[] visited = lookup.visited();
    int[] next = lookup.index().next();
    for (int i = 0; i < count; i++) {
      if (!visited[firstRows[i]]) {
        visited[firstRows[i]] = true;
        for (int row = firstRows[i]; row >= 0; row = next == null ? -1 : next[row]) {
          table.raise(row, lookup.verdict());
        }
      }
    }
  }

  private Batch results() {
    returned = Batches.room(returned, input.size());
    int count = 0;
    for (int row = 0; row < input.size(); row++) {
      returned[count] = row;
      count += Verdict.returnsRow(spec.kind(), verdicts[row]) ? 1 : 0;
    }
    Batch batch = outputs.gather(input, returned, returned, count, false);
    if (spec.kind() == JoinKind.MARK) {
      Vector mark = batch.column(batch.columns().length - 1);
      mark.reset(count);
      for (int row = 0; row < count; row++) {
        Verdict.write(verdicts[row], mark, row);
      }
    }
    return batch;
  }
}
