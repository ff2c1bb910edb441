package dev.anabranch.storage.ids;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.CancellableLock;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.NumberedLog;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * The identity values that one open warehouse has reserved in the log and not yet handed out, as
 * ordinals counted from 0. A reservation costs a durable write, so each but the first takes more
 * than is asked for, in proportion to the demand so far. Thread-safe.
 */
public final class IdentityBlocks {
  private static final int FEWEST_AHEAD = 32;
  private static final int MOST_AHEAD = 1 << 14;

  /** All that are in use in this JVM, for a sandbox to go on from. It is its own lock. */
  private static final Set<IdentityBlocks> OPEN = Collections.newSetFromMap(new WeakHashMap<>());

  /** The ordinals from {@code next} to before {@code end}, ours since the log's {@code number}. */
  private record Block(long next, long end, long number) {}

  private static final class Counter {
    final CancellableLock lock = new CancellableLock();
    volatile Block block = new Block(0, 0, 0);
    long taken;

    long ahead() {
      return taken == 0
          ? 0
          : Math.max(Math.max(FEWEST_AHEAD, Math.min(4 * taken, MOST_AHEAD)), taken / 2);
    }
  }

  private final String root;
  private final BooleanSupplier isCurrent;
  private final Map<String, Counter> counters = new ConcurrentHashMap<>();

  private IdentityBlocks(String root, BooleanSupplier isCurrent) {
    this.root = root;
    this.isCurrent = isCurrent;
  }

  /** {@code isCurrent} tells whether the store at {@code root} still holds the same log. */
  public static IdentityBlocks open(String root, BooleanSupplier isCurrent) {
    IdentityBlocks blocks = new IdentityBlocks(root, isCurrent);
    synchronized (OPEN) {
      OPEN.add(blocks);
    }
    return blocks;
  }

  /**
   * For a private copy of the log at {@code original}, as it was after record {@code number}. The
   * copy may use the values that this JVM had reserved by then and has still not handed out.
   */
  public static IdentityBlocks forCopy(String root, String original, long number) {
    List<IdentityBlocks> holders;
    synchronized (OPEN) {
      holders = OPEN.stream().filter(open -> open.root.equals(original)).toList();
    }
    IdentityBlocks copy = open(root, () -> true);
    for (IdentityBlocks holder : holders) {
      if (!holder.counters.isEmpty() && holder.isCurrent.getAsBoolean()) {
        holder.counters.forEach((key, counter) -> copy.inherit(key, counter.block, number));
      }
    }
    return copy;
  }

  private void inherit(String key, Block block, long number) {
    if (block.number() <= number && block.end() > counter(key).block.end()) {
      counter(key).block = block;
    }
  }

  private Counter counter(String key) {
    return counters.computeIfAbsent(key, absent -> new Counter());
  }

  /** The first of {@code count} consecutive ordinals. */
  long take(NumberedLog log, String key, long count) {
    Counter counter = counter(key);
    counter.lock.lock(Cancellation.current());
    try {
      Block block = counter.block;
      if (block.end() - block.next() < count) {
        block = reserve(log, key, block, count + counter.ahead());
      }
      counter.block = new Block(block.next() + count, block.end(), block.number());
      counter.taken += count;
      return block.next();
    } finally {
      counter.lock.unlock();
    }
  }

  /** Extends the block if nobody has reserved since. Otherwise its rest is lost. */
  private static Block reserve(NumberedLog log, String key, Block held, long count) {
    LogRecord.Update update =
        log.append(
                Cancellation.current(),
                state -> {
                  Optional<String> before = state.values().get(key);
                  long end = Math.addExact(before.map(Long::parseLong).orElse(0L), count);
                  return Optional.of(
                      new LogRecord.Update("reserve", key, before.orElse(null), "" + end));
                })
            .orElseThrow();
    long end = Long.parseLong(requireNonNull(update.to()));
    long first = end - count;
    return new Block(first == held.end() ? held.next() : first, end, log.lastKnown().number());
  }

  /** Gives the unused rest of each block back, unless somebody has reserved since. */
  public void release(NumberedLog log) {
    synchronized (OPEN) {
      OPEN.remove(this);
    }
    try {
      counters.forEach((key, counter) -> release(log, key, drain(counter)));
    } catch (AnabranchException e) {
      // The values stay reserved, as they do after a crash, which only leaves a gap.
    }
  }

  private static Block drain(Counter counter) {
    counter.lock.lock(new Cancellation());
    try {
      Block rest = counter.block;
      counter.block = new Block(0, 0, 0);
      return rest;
    } finally {
      counter.lock.unlock();
    }
  }

  private static void release(NumberedLog log, String key, Block rest) {
    if (rest.next() < rest.end()) {
      String end = "" + rest.end();
      LogRecord.Update update = new LogRecord.Update("release", key, end, "" + rest.next());
      log.append(
          new Cancellation(),
          state -> state.values().get(key).filter(end::equals).map(ours -> update));
    }
  }
}
