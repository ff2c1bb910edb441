package dev.anabranch.engine.join;

import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Transform;
import dev.anabranch.engine.plan.Plan.JoinKind;
import dev.anabranch.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The probe phase of inner and outer joins. The output keeps the probe side's order, including the
 * unmatched rows that are padded with nulls.
 */
final class PairProbe implements Transform.State {
  private final JoinTable table;
  private final JoinSpec spec;
  private final int batchRows;
  private final Matches matches;
  private final PairColumns outputs;
  private Batch input = Batches.EMPTY;

  /** The first probe row that has been returned neither in a pair nor padded. */
  private int unreturned;

  /** How many of the current pairs there are, and how many of them were returned. */
  private int pairCount;

  private int pair;
  private int[] probeRows = {};
  private int[] buildRows = {};

  PairProbe(JoinTable table, OperatorContext context) {
    this.table = table;
    this.spec = table.spec;
    this.batchRows = context.batchRows();
    this.matches = new Matches(table, context);
    this.outputs = new PairColumns(spec.outputs(), table);
  }

  @Override
  public void push(Batch batch) {
    input = batch;
    matches.start(batch, table.main);
    unreturned = 0;
    pairCount = 0;
    pair = 0;
  }

  @Override
  public @Nullable Batch poll() {
    if (!spec.keepsUnmatchedProbe()) {
      if (!matches.hasMore()) {
        return null;
      }
      int count = advance();
      return outputs.gather(input, matches.probeRows, matches.buildRows, count, false);
    }
    if (pair == pairCount && unreturned >= matches.completeBefore()) {
      if (!matches.hasMore()) {
        return null;
      }
      pairCount = advance();
      pair = 0;
    }
    return pad();
  }

  private int advance() {
    int count = matches.advance();
    for (int i = 0; spec.hasBuildTail() && i < count; i++) {
      if (spec.kind() == JoinKind.SINGLE) {
        table.matchOnce(matches.buildRows[i]);
      } else {
        table.raise(matches.buildRows[i], Verdict.TRUE);
      }
    }
    return count;
  }

  /** The next output batch: pairs, interleaved with the unmatched probe rows padded with nulls. */
  private Batch pad() {
    int capacity = Math.min(batchRows, pairCount + input.size());
    probeRows = Batches.room(probeRows, capacity);
    buildRows = Batches.room(buildRows, capacity);
    int complete = matches.completeBefore();
    boolean single = spec.kind() == JoinKind.SINGLE;
    boolean padded = false;
    int count = 0;
    for (; count < capacity; count++) {
      if (unreturned < (pair < pairCount ? matches.probeRows[pair] : complete)) {
        probeRows[count] = unreturned++;
        buildRows[count] = -1;
        padded = true;
      } else if (pair < pairCount) {
        if (single && matches.probeRows[pair] < unreturned) {
          throw JoinSpec.secondMatch();
        }
        probeRows[count] = matches.probeRows[pair];
        buildRows[count] = matches.buildRows[pair++];
        unreturned = probeRows[count] + 1;
      } else {
        break;
      }
    }
    return outputs.gather(input, probeRows, buildRows, count, padded);
  }
}
