package dev.anabranch.engine.operator;

import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline's rows in morsel order. The reader's thread drives the first morsel itself if no
 * worker does, and gets those batches without a copy. Workers run ahead into a bounded buffer. When
 * it is full they pause their morsels and return to the pool, so a slow reader holds no thread.
 */
final class PipelineStream implements BatchStream {
  private static final long BUFFER_BYTES_PER_THREAD = 4 << 20;
  private static final int BYTES_PER_COLUMN_OF_BATCH = 128;

  /** A morsel that was started and is not yet read. Whoever set {@code busy} owns its driver. */
  private static final class Morsel {
    final int number;
    final Queue<Batch> ready = new ArrayDeque<>();
    @Nullable Driver driver;
    boolean opened;
    boolean busy;
    boolean done;
    @Nullable Throwable failure;

    Morsel(int number) {
      this.number = number;
    }
  }

  private final Pipeline pipeline;
  private final OperatorContext context;
  private final long capacity;
  private final Reservation reservation;
  private final Deque<Morsel> started = new ArrayDeque<>();
  private final List<Morsel> unfinished = new ArrayList<>();
  private final Deque<Driver> spareDrivers = new ArrayDeque<>();
  private int morselCount;
  private int nextMorsel;
  private long buffered;
  private int helpers;
  private boolean readAhead;
  private boolean closed;

  /** The first morsel while the reader drives it. Only the reader touches this field. */
  private @Nullable Morsel driven;

  PipelineStream(Pipeline pipeline, OperatorContext context, boolean expectsFewRows) {
    this.pipeline = pipeline;
    this.context = context;
    this.morselCount = pipeline.source().morselCount();
    this.capacity =
        Math.min(BUFFER_BYTES_PER_THREAD * context.threads(), context.memory().limit() / 16);
    this.reservation = context.memory().reservation("rows that wait for their reader");
    this.readAhead = !expectsFewRows;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      if (driven != null) {
        Batch batch = step(driven);
        if (batch == null) {
          driven = null;
        } else if (batch.size() > 0) {
          return batch;
        }
        continue;
      }
      Morsel later;
      synchronized (this) {
        Morsel first = started.isEmpty() ? start() : started.getFirst();
        if (first == null) {
          return null;
        } else if (!first.ready.isEmpty()) {
          return take(first);
        } else if (first.failure != null) {
          throw Workers.rethrow(first.failure);
        } else if (first.done) {
          started.removeFirst();
          readAhead = true;
          continue;
        } else if (!first.busy) {
          first.busy = true;
          driven = first;
          callHelpers();
          continue;
        }
        later = claim();
        if (later == null) {
          Workers.awaitWhile(this, () -> first.busy && first.ready.isEmpty());
          continue;
        }
      }
      buffer(later, true);
    }
  }

  private Batch take(Morsel first) {
    Batch batch = first.ready.remove();
    buffered -= weight(batch);
    reservation.tryResize(buffered);
    callHelpers();
    return batch;
  }

  private void callHelpers() {
    int wanted = Math.min(context.threads() - 1, morselCount - nextMorsel + unfinished.size() - 1);
    for (; readAhead && buffered <= capacity / 2 && helpers < wanted; helpers++) {
      context.workers().submit(this::help);
    }
  }

  private void help() {
    BooleanSupplier sliceIsOver = context.workers().startSlice();
    while (!sliceIsOver.getAsBoolean()) {
      Morsel morsel;
      synchronized (this) {
        morsel = claim();
        if (morsel == null) {
          helpers--;
          return;
        }
      }
      buffer(morsel, false);
    }
    context.workers().submit(this::help);
  }

  /** Takes the earliest morsel that nobody drives, unless the buffer is full. */
  private @Nullable Morsel claim() {
    if (closed || isFull()) {
      return null;
    }
    Morsel morsel = unfinished.stream().filter(each -> !each.busy).findFirst().orElse(null);
    if (morsel == null && unfinished.size() < context.threads()) {
      morsel = start();
    }
    if (morsel != null) {
      morsel.busy = true;
    }
    return morsel;
  }

  private boolean isFull() {
    return buffered >= capacity || buffered > reservation.bytes();
  }

  private @Nullable Morsel start() {
    if (nextMorsel >= morselCount) {
      return null;
    }
    Morsel morsel = new Morsel(nextMorsel++);
    morsel.driver = spareDrivers.poll();
    started.add(morsel);
    unfinished.add(morsel);
    return morsel;
  }

  /** Drives a claimed morsel into the buffer: for one batch, or until it is done or must pause. */
  private void buffer(Morsel morsel, boolean once) {
    try {
      for (Batch batch = step(morsel); batch != null; batch = step(morsel)) {
        Batch copy = batch.size() == 0 ? null : batch.copy();
        synchronized (this) {
          if (copy != null) {
            morsel.ready.add(copy);
            buffered += weight(copy);
            reservation.tryResize(buffered);
            notifyAll();
          }
          if (once || closed || isFull()) {
            morsel.busy = false;
            notifyAll();
            return;
          }
        }
      }
    } catch (RuntimeException | Error e) {
      finish(morsel, e);
    }
  }

  /** The next output of a claimed morsel; after null, the morsel is done and no longer claimed. */
  private @Nullable Batch step(Morsel morsel) {
    Throwable failure = null;
    try {
      if (morsel.driver == null) {
        morsel.driver = new Driver(pipeline, context);
      }
      if (!morsel.opened) {
        morsel.opened = true;
        morsel.driver.open(morsel.number);
      }
      Batch batch = morsel.driver.step();
      if (batch != null) {
        return batch;
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    finish(morsel, failure);
    return null;
  }

  /** A failure is reported in morsel order, so a LIMIT does not fail on rows only read ahead. */
  private synchronized void finish(Morsel morsel, @Nullable Throwable failure) {
    morsel.done = true;
    morsel.busy = false;
    morsel.failure = failure;
    unfinished.remove(morsel);
    if (failure != null) {
      morselCount = nextMorsel;
    }
    if (morsel.driver != null) {
      spareDrivers.add(morsel.driver);
    }
    notifyAll();
  }

  private static long weight(Batch batch) {
    return batch.retainedBytes() + (batch.columns().length + 1L) * BYTES_PER_COLUMN_OF_BATCH;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (driven != null) {
      driven.busy = false;
    }
    Workers.awaitWhile(this, () -> unfinished.stream().anyMatch(morsel -> morsel.busy));
    for (Morsel morsel : unfinished) {
      if (morsel.driver != null) {
        morsel.driver.close();
      }
    }
    spareDrivers.forEach(Driver::close);
    spareDrivers.clear();
    unfinished.clear();
    started.clear();
    reservation.close();
  }
}
