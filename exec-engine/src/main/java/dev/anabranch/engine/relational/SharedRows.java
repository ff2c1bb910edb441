package dev.anabranch.engine.relational;

import dev.anabranch.engine.operator.Flow;
import dev.anabranch.engine.operator.Operator;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.operator.Spool;
import dev.anabranch.engine.operator.StoredRows;
import dev.anabranch.storage.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that one operator computes for others below it to read: a shared query, or a recursion. */
public final class SharedRows {
  static final String RECURSION = "a recursive query";

  private final List<DataType> types;
  private StoredRows rows;

  public SharedRows(List<DataType> types) {
    this.types = types;
    this.rows = new StoredRows(types, List.of());
  }

  /** Reads the columns at these positions. */
  public Operator reader(int[] fields) {
    Operator all = () -> Flow.of(rows.source());
    return all.through(RowTransforms.pick(fields));
  }

  /** Runs {@code definition} to its end, then {@code body}. */
  public Operator share(Operator definition, Operator body, OperatorContext context) {
    return () -> {
      Spool spool = new Spool(context, types, "a shared subquery", 0).fill(definition.open());
      rows = spool.rows();
      return body.open().onClose(() -> release(spool));
    };
  }

  /** Each round runs when the one before has been read, so a LIMIT can end an endless recursion. */
  public Operator recursion(
      Operator seed, Operator step, boolean distinct, OperatorContext context) {
    return () -> {
      Rounds rounds = new Rounds(seed, step, distinct, context);
      return Flow.chain(rounds::next).onClose(rounds::close);
    };
  }

  private void release(Spool spool) {
    rows = new StoredRows(types, List.of());
    spool.close();
  }

  private final class Rounds {

    private final Operator seed;
    private final Operator step;
    private final OperatorContext context;
    private final @Nullable SeenRows seen;
    private @Nullable Spool latest;

    Rounds(Operator seed, Operator step, boolean distinct, OperatorContext context) {
      this.seed = seed;
      this.step = step;
      this.context = context;
      this.seen = distinct ? new SeenRows(types, context) : null;
    }

    @Nullable Flow next() {
      Operator input = latest == null ? seed : step;
      Spool round =
          seen == null
              ? new Spool(context, types, RECURSION, 0).fill(input.open())
              : seen.admit(input);
      if (latest != null) {
        latest.close();
      }
      latest = round;
      rows = round.rows();
      return rows.batches().isEmpty() ? null : Flow.of(rows.source());
    }

    void close() {
      if (seen != null) {
        seen.close();
      }
      if (latest != null) {
        release(latest);
      }
    }
  }
}
