package dev.anabranch.storage.ids;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.CancellableLock;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.metadata.Sequence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The values of sequences and identities that one open warehouse has reserved in the log and not
 * yet handed out. A reservation costs a durable write, so each but the first takes more than is
 * asked for, in proportion to the demand so far. Thread-safe.
 */
public final class CounterBlocks {
  private static final int FEWEST_AHEAD = 32;
  private static final int MOST_AHEAD = 1 << 14;

  /** A block takes at most this part of the values that are left, so as not to starve others. */
  private static final int SHARE_OF_REST = 16;

  /** All that are in use in this JVM, for a sandbox to go on from. It is its own lock. */
  private static final Set<CounterBlocks> OPEN = Collections.newSetFromMap(new WeakHashMap<>());

  /**
   * The {@code left} values of a sequence that follow {@code drawn}, ours since the log's {@code
   * number} got the value {@code logged}.
   */
  private record Block(
      Sequence sequence, CounterValue drawn, long left, String logged, long number) {}

  private static final class Counter {
    final CancellableLock lock = new CancellableLock();
    volatile @Nullable Block block;
    long taken;

    long ahead() {
      return taken == 0
          ? 0
          : Math.max(Math.max(FEWEST_AHEAD, Math.min(4 * taken, MOST_AHEAD)), taken / 2);
    }

    /** Where the counter really is: the rest of our block is free if nobody has reserved since. */
    CounterValue valueOf(@Nullable String logged, Sequence sequence) {
      Block held = block;
      return held != null && held.logged().equals(logged)
          ? held.drawn()
          : CounterValue.parse(logged, sequence);
    }

    <T> T locked(Cancellation cancellation, Supplier<T> work) {
      lock.lock(cancellation);
      try {
        return work.get();
      } finally {
        lock.unlock();
      }
    }
  }

  private final String root;
  private final BooleanSupplier isCurrent;
  private final Map<String, Counter> counters = new ConcurrentHashMap<>();

  private CounterBlocks(String root, BooleanSupplier isCurrent) {
    this.root = root;
    this.isCurrent = isCurrent;
  }

  /** {@code isCurrent} tells whether the store at {@code root} still holds the same log. */
  public static CounterBlocks open(String root, BooleanSupplier isCurrent) {
    CounterBlocks blocks = new CounterBlocks(root, isCurrent);
    synchronized (OPEN) {
      OPEN.add(blocks);
    }
    return blocks;
  }

  /**
   * For a private copy of the log at {@code original}, as it was after record {@code number}. The
   * copy may use the values that this JVM had reserved by then and has still not handed out.
   */
  public static CounterBlocks forCopy(String root, String original, long number) {
    List<CounterBlocks> holders;
    synchronized (OPEN) {
      holders = OPEN.stream().filter(open -> open.root.equals(original)).toList();
    }
    CounterBlocks copy = open(root, () -> true);
    for (CounterBlocks holder : holders) {
      if (!holder.counters.isEmpty() && holder.isCurrent.getAsBoolean()) {
        holder.counters.forEach((key, counter) -> copy.inherit(key, counter.block, number));
      }
    }
    return copy;
  }

  private void inherit(String key, @Nullable Block block, long number) {
    Block known = counter(key).block;
    if (block != null
        && block.number() <= number
        && (known == null || block.number() > known.number())) {
      counter(key).block = block;
    }
  }

  private Counter counter(String key) {
    return counters.computeIfAbsent(key, absent -> new Counter());
  }

  /** The counters, as one connection's view of the log writes them. */
  public Counters through(NumberedLog log) {
    return new Logged(log);
  }

  private final class Logged implements Counters {
    private final NumberedLog log;

    Logged(NumberedLog log) {
      this.log = log;
    }

    @Override
    public long[] next(String key, Sequence sequence, int bits, int count) {
      Counter counter = counter(key);
      return counter.locked(
          Cancellation.current(), () -> draw(counter, key, sequence, bits, count));
    }

    private long[] draw(Counter counter, String key, Sequence sequence, int bits, int count) {
      long[] values = new long[count];
      int filled = 0;
      while (filled < count) {
        Block block = usable(counter.block, key, sequence);
        block = block != null ? block : reserve(counter, key, sequence, bits, count - filled);
        if (block == null) {
          return Arrays.copyOf(values, filled);
        }
        long first = sequence.after(block.drawn().position()).orElseThrow();
        int some = (int) Math.min(block.left(), count - filled);
        for (int i = 0; i < some; i++) {
          values[filled++] = first + i * sequence.step();
        }
        CounterValue drawn =
            new CounterValue(
                new Sequence.Position(values[filled - 1], true), block.drawn().generation());
        counter.block =
            new Block(sequence, drawn, block.left() - some, block.logged(), block.number());
        counter.taken += some;
      }
      return values;
    }

    private @Nullable Block usable(@Nullable Block block, String key, Sequence sequence) {
      if (block == null || block.left() == 0 || !block.sequence().equals(sequence)) {
        return null;
      }
      String logged = log.lastKnown().values().get(key).orElse(null);
      return block.logged().equals(logged)
              || CounterValue.parse(logged, sequence).generation() == block.drawn().generation()
          ? block
          : null;
    }

    /** Null if the sequence has run out. */
    private @Nullable Block reserve(
        Counter counter, String key, Sequence sequence, int bits, int wanted) {
      AtomicReference<Block> reserved = new AtomicReference<>();
      Optional<LogRecord.Update> update =
          log.append(
              Cancellation.current(),
              state -> {
                String before = state.values().get(key).orElse(null);
                CounterValue from =
                    before == null
                        ? ReceivedCounters.startOf(key, sequence, bits, state)
                        : counter.valueOf(before, sequence);
                OptionalLong first = sequence.after(from.position());
                if (first.isEmpty()) {
                  return Optional.empty();
                }
                long rest = sequence.stepsLeft(first.getAsLong());
                long more =
                    Math.min(rest, wanted - 1 + Math.min(counter.ahead(), rest / SHARE_OF_REST));
                Sequence.Position last =
                    new Sequence.Position(first.getAsLong() + more * sequence.step(), true);
                String after = new CounterValue(last, from.generation()).text();
                reserved.set(new Block(sequence, from, more + 1, after, state.number() + 1));
                return Optional.of(new LogRecord.Update("reserve", key, before, after));
              });
      return update.isPresent() ? reserved.get() : null;
    }

    @Override
    public Sequence.Position position(String key, Sequence sequence) {
      return counter(key).valueOf(ReceivedCounters.valueIn(log.latest(), key), sequence).position();
    }

    @Override
    public boolean set(
        String key, Sequence sequence, Sequence.Position position, boolean mayGoBack) {
      Counter counter = counter(key);
      Function<LogState, Optional<LogRecord.Update>> decide =
          state -> {
            String before = state.values().get(key).orElse(null);
            CounterValue now = counter.valueOf(ReceivedCounters.valueIn(state, key), sequence);
            String after = new CounterValue(position, now.generation() + 1).text();
            return mayGoBack || !sequence.isBehind(position, now.position())
                ? Optional.of(new LogRecord.Update("set", key, before, after))
                : Optional.empty();
          };
      return counter.locked(
          Cancellation.current(), () -> log.append(Cancellation.current(), decide).isPresent());
    }
  }

  /** Gives the unused rest of each block back, unless somebody has reserved since. */
  public void release(NumberedLog log) {
    synchronized (OPEN) {
      OPEN.remove(this);
    }
    Map<String, Block> rests = new TreeMap<>();
    counters.forEach((key, counter) -> drain(counter).ifPresent(rest -> rests.put(key, rest)));
    try {
      if (!rests.isEmpty()) {
        log.appendAll(new Cancellation(), state -> releases(rests, state));
      }
    } catch (AnabranchException e) {
      // The values stay reserved, as they do after a crash, which only leaves a gap.
    }
  }

  private static Optional<Block> drain(Counter counter) {
    return counter.locked(
        new Cancellation(),
        () -> {
          Optional<Block> rest =
              Optional.ofNullable(counter.block).filter(block -> block.left() > 0);
          counter.block = null;
          return rest;
        });
  }

  private static List<LogRecord.Update> releases(Map<String, Block> rests, LogState state) {
    List<LogRecord.Update> updates = new ArrayList<>();
    rests.forEach(
        (key, rest) -> {
          if (state.values().get(key).filter(rest.logged()::equals).isPresent()) {
            updates.add(new LogRecord.Update("release", key, rest.logged(), rest.drawn().text()));
          }
        });
    return updates;
  }
}
