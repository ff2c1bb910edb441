package dev.anabranch.engine.explain;

import dev.anabranch.engine.pipeline.Engine;
import dev.anabranch.engine.pipeline.ExecutionContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import java.util.List;

/** A plan as an indented tree, one operator a line. */
@SuppressWarnings("DoNotCallSuggester")
public final class Explain {
  private Explain() {}

  /** Runs nothing, but asks each scan which files it would read. */
  public static List<String> text(Plan plan, ExecutionContext context) {
    throw SqlState.NOT_SUPPORTED.error("EXPLAIN is not supported.");
  }

  /** Runs the plan, drops its rows, and tells what each operator did. */
  public static List<String> analyze(Engine engine, Plan plan, ExecutionContext context) {
    throw SqlState.NOT_SUPPORTED.error("EXPLAIN ANALYZE is not supported.");
  }
}
