package dev.anabranch.engine.operator;

import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Runs a flow to its end, into a sink for each thread, and closes it. */
public final class Drain {
  private enum Order {
    FORWARD,
    BACKWARD,
    IN_RANGES
  }

  private Drain() {}

  /** Idle threads take the next morsel. Returns the sinks, of which there may be none. */
  public static <S extends Sink> List<S> into(
      Flow flow, OperatorContext context, Supplier<S> newSink) {
    return run(flow, context, newSink, Order.FORWARD);
  }

  /** As {@link #into}, but takes the last morsels first where a source allows that. */
  public static <S extends Sink> List<S> backwards(
      Flow flow, OperatorContext context, Supplier<S> newSink) {
    return run(flow, context, newSink, Order.BACKWARD);
  }

  /** Gives each sink a contiguous range of each pipeline's morsels, in the order of the sinks. */
  public static <S extends Sink> List<S> inRanges(
      Flow flow, OperatorContext context, Supplier<S> newSink) {
    return run(flow, context, newSink, Order.IN_RANGES);
  }

  private static <S extends Sink> List<S> run(
      Flow flow, OperatorContext context, Supplier<S> newSink, Order order) {
    List<S> sinks = new ArrayList<>();
    try (flow) {
      long firstMorsel = 0;
      for (Pipeline pipeline = flow.next(); pipeline != null; pipeline = flow.next()) {
        int morsels = pipeline.source().morselCount();
        int lanes = Math.min(morsels, context.threads());
        while (sinks.size() < lanes) {
          sinks.add(newSink.get());
        }
        Pass pass =
            new Pass(
                pipeline,
                context,
                firstMorsel,
                order == Order.BACKWARD && pipeline.source().readsInAnyOrder());
        AtomicInteger shared = new AtomicInteger();
        List<Lane> ways = new ArrayList<>();
        for (int lane = 0; lane < lanes; lane++) {
          int start = (int) ((long) morsels * lane / lanes);
          int end = (int) (morsels * (lane + 1L) / lanes);
          ways.add(
              order == Order.IN_RANGES
                  ? new Lane(new AtomicInteger(start), end, sinks.get(lane))
                  : new Lane(shared, morsels, sinks.get(lane)));
        }
        context
            .workers()
            .runPausable(
                lanes, lanes, (lane, sliceIsOver) -> pass.run(ways.get(lane), sliceIsOver));
        firstMorsel += morsels;
      }
    }
    return sinks;
  }

  /** A sink, and the morsels that it may take. */
  private record Lane(AtomicInteger next, int end, Sink sink) {}

  private record Pass(
      Pipeline pipeline, OperatorContext context, long firstMorsel, boolean backwards) {
    /** Returns false if it has paused between two morsels. */
    boolean run(Lane lane, BooleanSupplier sliceIsOver) {
      int morsel = lane.next().getAndIncrement();
      if (morsel >= lane.end()) {
        return true;
      }
      try (Driver driver = new Driver(pipeline, context)) {
        for (; morsel < lane.end(); morsel = lane.next().getAndIncrement()) {
          int taken = backwards ? lane.end() - 1 - morsel : morsel;
          driver.open(taken);
          for (Batch batch = driver.step(); batch != null; batch = driver.step()) {
            if (batch.size() > 0) {
              long start = context.startClock();
              lane.sink().accept(batch, firstMorsel + taken);
              context.stopClock(start);
            }
          }
          if (sliceIsOver.getAsBoolean()) {
            return false;
          }
        }
        return true;
      }
    }
  }
}
