package dev.anabranch.engine.join;

import dev.anabranch.engine.hash.KeyIndex;
import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A join's build side in memory, which all probing threads share.
 *
 * <p>{@code x IN (SELECT y ...)} takes up to three lookups: the rows with an equal y make it true;
 * failing that, a row whose y is null makes it unknown, and so does any row if x is null.
 */
final class JoinTable {
  /** An upper bound on the memory of the index and the runtime filters, for each build row. */
  static final int BYTES_PER_ROW = 44;

  private static final int FEW_ROWS = 2048;

  private static final VarHandle FLAGS = MethodHandles.arrayElementVarHandle(boolean[].class);

  /**
   * One index to probe.
   *
   * @param verdict the highest verdict that a match in it can give
   * @param tests whether the mark's test must still be evaluated on each matching pair
   * @param visited if verdicts go to build rows, the heads of the chains that are already flagged
   */
  record Lookup(KeyIndex index, int keyCount, byte verdict, boolean tests, boolean[] visited) {}

  final JoinSpec spec;
  final Batch rows;
  final Lookup main;
  final @Nullable Lookup nullRows;

  /** Each build row's verdict, as two flags. They only go from false to true, so need no lock. */
  private final boolean[] matched;

  private final boolean[] unknown;
  private final Map<Vector, Vector> padded = new ConcurrentHashMap<>();
  private @Nullable Lookup allRows;

  private JoinTable(JoinSpec spec, Batch rows, OperatorContext context) {
    this.spec = spec;
    this.rows = rows;
    this.matched = flags(spec.hasBuildTail());
    this.unknown = flags(spec.hasBuildTail() && spec.kind() == JoinKind.MARK);
    int indexed = spec.keyCount() + spec.comparedCount();
    boolean tests = spec.comparedCount() == 0 && spec.hasTest();
    this.main = lookup(indexed, withNull(0, indexed), Verdict.TRUE, tests, context.tasks());
    boolean[] comparesNull = withNull(spec.keyCount(), indexed);
    this.nullRows = comparesNull == null ? null : nullRows(comparesNull);
  }

  /** Builds a table of the rows, and streams the other side past it. */
  static Flow join(JoinSpec spec, Batch rows, Operator probe, OperatorContext context) {
    if (rows.size() == 0 && !spec.keepsUnmatchedProbe()) {
      return Flow.EMPTY;
    }
    JoinTable table = new JoinTable(spec, rows, context);
    Operator probed =
        probe.through(
            () ->
                spec.kind().returnsRight()
                    ? new PairProbe(table, context)
                    : new ExistenceProbe(table, context));
    return spec.hasBuildTail()
        ? Flow.concat(List.of(probed, () -> Flow.of(new BuildTail(table, context.batchRows()))))
        : probed.open();
  }

  private boolean[] flags(boolean needed) {
    return new boolean[needed ? rows.size() : 0];
  }

  private Lookup nullRows(boolean[] comparesNull) {
    boolean[] nullKey = withNull(0, spec.keyCount());
    boolean[] leftOut = new boolean[rows.size()];
    for (int row = 0; row < leftOut.length; row++) {
      leftOut[row] = !comparesNull[row] || (nullKey != null && nullKey[row]);
    }
    return unknownLookup(leftOut);
  }

  /** The lookup for probe rows whose compared value is null. Built lazily: most joins have none. */
  synchronized Lookup allRows() {
    if (allRows == null) {
      allRows = unknownLookup(withNull(0, spec.keyCount()));
    }
    return allRows;
  }

  private Lookup unknownLookup(boolean @Nullable [] leftOut) {
    boolean tests = spec.comparedCount() > 1;
    return lookup(spec.keyCount(), leftOut, Verdict.UNKNOWN, tests, KeyIndex.Parallel.SERIAL);
  }

  private Lookup lookup(
      int keyCount,
      boolean @Nullable [] leftOut,
      byte verdict,
      boolean tests,
      KeyIndex.Parallel parallel) {
    Vector[] keys = Arrays.copyOf(rows.columns(), keyCount);
    boolean[] visited = flags(spec.hasBuildTail() && !spec.kind().returnsRight());
    // A runtime filter of a few scattered keys lets few rows through.
    boolean fewProbes = rows.size() <= FEW_ROWS && !spec.keepsUnmatchedProbe();
    return new Lookup(
        KeyIndex.of(keys, rows.size(), leftOut, fewProbes, parallel),
        keyCount,
        verdict,
        tests,
        visited);
  }

  /** Flags the rows that cannot match due to a null in columns {@code from..to}; null if none. */
  private boolean @Nullable [] withNull(int from, int to) {
    boolean[] found = null;
    for (int column = from; column < to; column++) {
      boolean[] nulls = rows.column(column).nulls();
      if (nulls != null && !(column < spec.keyCount() && spec.nullsMatch().get(column))) {
        found = found == null ? new boolean[rows.size()] : found;
        for (int row = 0; row < found.length; row++) {
          found[row] |= nulls[row];
        }
      }
    }
    return found;
  }

  /**
   * A column of text with one more row, which is null: a dictionary for an outer join's results.
   */
  Vector paddedColumn(Vector column) {
    return padded.computeIfAbsent(
        column,
        text -> {
          Vector longer = new Vector(text.type());
          Vectors.slice(text, 0, rows.size(), longer);
          longer.resize(rows.size() + 1);
          longer.setNull(rows.size());
          return longer;
        });
  }

  void raise(int row, byte verdict) {
    if (verdict != Verdict.FALSE) {
      boolean[] flags = verdict == Verdict.TRUE ? matched : unknown;
      if (!flags[row]) {
        flags[row] = true;
      }
    }
  }

  /**
   * Flags the row as matched, and fails if it already was: a scalar subquery has one row at most.
   */
  void matchOnce(int row) {
    if ((boolean) FLAGS.getAndSet(matched, row, true)) {
      throw JoinSpec.secondMatch();
    }
  }

  byte verdict(int row) {
    if (matched[row]) {
      return Verdict.TRUE;
    }
    return unknown.length > 0 && unknown[row] ? Verdict.UNKNOWN : Verdict.FALSE;
  }
}
