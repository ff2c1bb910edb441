package dev.anabranch.engine.explain;

import dev.anabranch.engine.operator.OperatorStats;
import dev.anabranch.engine.pipeline.Engine;
import dev.anabranch.engine.pipeline.ExecutionContext;
import dev.anabranch.engine.pipeline.Profile;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.scan.ScanOperator;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A plan as a tree, one operator a line, each above its inputs. */
public final class Explain {
  private final Profile profile;
  private final boolean analyzed;
  private final PlanText text;
  private final List<String> lines = new ArrayList<>();

  private Explain(Profile profile, boolean analyzed, ExecutionContext context) {
    this.profile = profile;
    this.analyzed = analyzed;
    this.text = new PlanText(new ExprText(context.evaluation().zone()));
  }

  /** Runs nothing, but asks each scan which files it would read. */
  public static List<String> text(Plan plan, ExecutionContext context) {
    Explain explain = new Explain(Profile.ofPruning(plan, context), false, context);
    explain.add(plan, "", "");
    return explain.lines;
  }

  /** Runs the plan, drops its rows, and tells what each operator did. */
  public static List<String> analyze(Engine engine, Plan plan, ExecutionContext context) {
    List<String> lines = new ArrayList<>();
    try (BatchStream stream = traced(engine, plan, context, lines::addAll)) {
      for (boolean more = true; more; ) {
        more = stream.next() != null;
      }
    }
    return lines;
  }

  /** The plan's rows. Closing the stream reports what each operator did. */
  public static BatchStream traced(
      Engine engine, Plan plan, ExecutionContext context, Consumer<List<String>> report) {
    Profile profile = new Profile();
    long start = System.nanoTime();
    BatchStream stream = engine.run(plan, context, profile);
    return new BatchStream() {
      private long rows;

      @Override
      public @Nullable Batch next() {
        Batch batch = stream.next();
        rows += batch == null ? 0 : batch.size();
        return batch;
      }

      @Override
      public void close() {
        stream.close();
        long nanos = System.nanoTime() - start;
        Explain explain = new Explain(profile, true, context);
        explain.add(plan, "", "");
        explain.lines.add("Total: " + rows(rows) + " in " + time(nanos));
        report.accept(explain.lines);
      }
    };
  }

  private void add(Plan plan, String lead, String indent) {
    OperatorStats stats = profile.of(plan);
    lines.add(lead + text.of(plan) + (analyzed ? work(plan, stats) : ""));
    if (ScanOperator.scanOf(plan) != null) {
      addCounters(stats.scan(), indent + "  ");
      return;
    }
    List<Plan> inputs = plan.inputs();
    for (int i = 0; i < inputs.size(); i++) {
      add(inputs.get(i), indent + "+- ", indent + (i == inputs.size() - 1 ? "   " : "|  "));
    }
  }

  private static String work(Plan plan, OperatorStats stats) {
    long spilled = stats.spilledBytes().sum();
    // A limit only waits for its input, so it shows no time of its own.
    return "  ("
        + rows(stats.rows().sum())
        + (plan instanceof Plan.Limit ? "" : ", " + time(stats.nanos().sum()))
        + (spilled == 0 ? "" : String.format(Locale.ROOT, ", %,d bytes spilled", spilled))
        + ")";
  }

  private void addCounters(ScanCounters counters, String indent) {
    List<String> parts = new ArrayList<>();
    for (ScanCounters.Unit unit : ScanCounters.Unit.values()) {
      long read = counters.read(unit);
      long skipped = counters.skipped(unit);
      if (read + skipped > 0 && (analyzed || unit == ScanCounters.Unit.FILES)) {
        String name = unit.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        parts.add(String.format(Locale.ROOT, "%s: %,d read, %,d skipped", name, read, skipped));
      }
    }
    if (!parts.isEmpty()) {
      lines.add(indent + String.join("; ", parts));
    }
  }

  private static String rows(long rows) {
    return String.format(Locale.ROOT, rows == 1 ? "%,d row" : "%,d rows", rows);
  }

  private static String time(long nanos) {
    return String.format(Locale.ROOT, "%,.1f ms", nanos / 1e6);
  }
}
