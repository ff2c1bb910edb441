package dev.anabranch.engine.operator;

import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Runs a flow to its end, into a sink for each thread, and closes it. */
public final class Drain {
  private Drain() {}

  /** Idle threads take the next morsel. Returns the sinks, of which there may be none. */
  public static <S extends Sink> List<S> into(
      Flow flow, OperatorContext context, Supplier<S> newSink) {
    return run(flow, context, newSink, false);
  }

  /** Gives each sink a contiguous range of each pipeline's morsels, in the order of the sinks. */
  public static <S extends Sink> List<S> inStretches(
      Flow flow, OperatorContext context, Supplier<S> newSink) {
    return run(flow, context, newSink, true);
  }

  private static <S extends Sink> List<S> run(
      Flow flow, OperatorContext context, Supplier<S> newSink, boolean stretches) {
    List<S> sinks = new ArrayList<>();
    try (flow) {
      long firstMorsel = 0;
      for (Pipeline pipeline = flow.next(); pipeline != null; pipeline = flow.next()) {
        int morsels = pipeline.source().morselCount();
        int lanes = Math.min(morsels, context.threads());
        while (sinks.size() < lanes) {
          sinks.add(newSink.get());
        }
        Pass pass = new Pass(pipeline, context, firstMorsel);
        AtomicInteger shared = new AtomicInteger();
        context
            .workers()
            .run(
                lanes,
                lanes,
                lane -> {
                  if (stretches) {
                    AtomicInteger own = new AtomicInteger((int) ((long) morsels * lane / lanes));
                    pass.run(own, (int) (morsels * (lane + 1L) / lanes), sinks.get(lane));
                  } else {
                    pass.run(shared, morsels, sinks.get(lane));
                  }
                });
        firstMorsel += morsels;
      }
    }
    return sinks;
  }

  private record Pass(Pipeline pipeline, OperatorContext context, long firstMorsel) {
    void run(AtomicInteger next, int end, Sink sink) {
      int morsel = next.getAndIncrement();
      if (morsel >= end) {
        return;
      }
      try (Driver driver = new Driver(pipeline, context)) {
        for (; morsel < end; morsel = next.getAndIncrement()) {
          driver.open(morsel);
          for (Batch batch = driver.step(); batch != null; batch = driver.step()) {
            if (batch.size() > 0) {
              long start = context.startClock();
              sink.accept(batch, firstMorsel + morsel);
              context.stopClock(start);
            }
          }
        }
      }
    }
  }
}
