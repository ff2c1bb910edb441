package dev.anabranch.engine.join;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.List;

/** Gathers columns of either side for pairs of rows, on one thread. */
final class PairColumns {
  private static final int MAX_DICTIONARY_ROWS = 1 << 20;

  private final JoinTable table;
  private final Batch build;
  private final int[] probePositions;
  private final int[] buildPositions;
  private final Vector[] buffers;

  /**
   * Whether build columns are returned as dictionary vectors over the build side. That avoids
   * copying text, and lets a later grouping or filter work once for each build row.
   */
  private final boolean asDictionaries;

  /** A column of neither side is left for the caller to write. */
  PairColumns(List<Column> columns, JoinTable table) {
    this.table = table;
    this.build = table.rows;
    this.probePositions = Batches.positions(columns, table.spec.probe());
    this.buildPositions = Batches.positions(columns, table.spec.build());
    this.buffers = Batches.newVectors(Batches.types(columns));
    boolean hasText = false;
    for (int at : buildPositions) {
      hasText |= at >= 0 && build.column(at).type().layout() == Layout.BYTES;
    }
    this.asDictionaries = hasText && build.size() <= MAX_DICTIONARY_ROWS;
  }

  /**
   * The pairs as a batch.
   *
   * @param probeRows never descending
   * @param padded whether a build row may be -1, for nulls
   */
  Batch gather(Batch probe, int[] probeRows, int[] buildRows, int count, boolean padded) {
    Vector[] columns = buffers.clone();
    boolean wholeProbe =
        count == probe.size()
            && Arrays.equals(probeRows, 0, count, Vectors.allRows(count), 0, count);
    for (int i = 0; i < columns.length; i++) {
      if (probePositions[i] >= 0 && wholeProbe) {
        columns[i] = probe.column(probePositions[i]);
      } else if (probePositions[i] >= 0) {
        Vectors.gather(probe.column(probePositions[i]), probeRows, count, columns[i]);
      } else if (buildPositions[i] >= 0) {
        gatherBuild(build.column(buildPositions[i]), buildRows, count, padded, columns[i]);
      }
    }
    return new Batch(columns, count);
  }

  private void gatherBuild(Vector source, int[] rows, int count, boolean padded, Vector target) {
    if (padded && asDictionaries && source.type().layout() == Layout.BYTES) {
      int[] ids = target.setDictionary(table.paddedColumn(source), count);
      for (int i = 0; i < count; i++) {
        ids[i] = rows[i] + ((rows[i] >> 31) & (build.size() + 1));
      }
    } else if (padded) {
      Batches.gatherOrNull(source, rows, count, target);
    } else if (build.size() == 1) {
      target.setConstant(source, count);
    } else if (asDictionaries && !source.type().kind().isNested()) {
      System.arraycopy(rows, 0, target.setDictionary(source, count), 0, count);
    } else {
      Vectors.gather(source, rows, count, target);
    }
  }
}
