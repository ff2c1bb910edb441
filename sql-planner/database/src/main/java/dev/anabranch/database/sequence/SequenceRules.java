package dev.anabranch.database.sequence;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.syntax.SequenceOptions;
import dev.anabranch.compiler.syntax.SequenceOptions.Option;
import dev.anabranch.database.resolve.NamedSequence;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.metadata.Sequence;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Checks the options of a sequence or an identity, and fills in PostgreSQL's defaults. */
public final class SequenceRules {
  private SequenceRules() {}

  private static long highest(int bits) {
    return Long.MAX_VALUE >> (Long.SIZE - bits);
  }

  private static long lowest(int bits) {
    return -highest(bits) - 1;
  }

  /** A sequence's bounds are always stated. */
  public static Sequence ofSequence(SequenceOptions options, int bits) {
    return define(null, options, bits, true);
  }

  /** An identity's follow its column's type, unless they are given. */
  public static Sequence ofIdentity(SequenceOptions options, int bits) {
    requireColumnOptions(options);
    return define(null, options, bits, false);
  }

  private static void requireColumnOptions(SequenceOptions options) {
    if (options.has(Option.AS) || options.ownedBy() != null) {
      throw SqlState.SYNTAX_ERROR.error(
          "An identity takes no AS or OWNED BY: it has its column's type.");
    }
  }

  /** The options of {@code ALTER}. A restart gives the branch a counter of its own. */
  public static Sequence altered(NamedSequence named, SequenceOptions options, Counters warehouse) {
    boolean declared = named instanceof NamedSequence.Declared;
    if (!declared) {
      requireColumnOptions(options);
    }
    Sequence old = named.sequence();
    int bits = (int) options.get(Option.AS).orElse(named.bits());
    Sequence retyped =
        bits == named.bits()
            ? old
            : new Sequence(
                old.start(),
                old.step(),
                old.lowest() == lowest(named.bits()) ? lowest(bits) : old.lowest(),
                old.highest() == highest(named.bits()) ? highest(bits) : old.highest(),
                old.cycle(),
                old.restart(),
                old.always(),
                old.name());
    Sequence changed = define(retyped, options, bits, declared);
    if (options.has(Option.RESTART)) {
      return changed;
    }
    Counters counters = named.counters(warehouse);
    Sequence.Position position = counters.position(named.counterKey(), old);
    requireInBounds(position.value(), changed, bits, SqlState.INVALID_ARGUMENT);
    if (Long.signum(changed.step()) != Long.signum(old.step())) {
      return changed.restartedAt(position);
    } else if (changed.start() != old.start() || changed.step() != old.step()) {
      // Until now the log may have had no position, or one that is counted in the old steps.
      counters.set(named.counterKey(), old, position, false);
    }
    return changed;
  }

  private static Sequence define(
      @Nullable Sequence old, SequenceOptions options, int bits, boolean bounded) {
    long step = options.get(Option.INCREMENT).orElse(old == null ? 1 : old.step());
    if (step == 0 || options.get(Option.CACHE).orElse(1) < 1) {
      throw SqlState.INVALID_ARGUMENT.error("INCREMENT cannot be 0, and CACHE must be above 0.");
    }
    boolean cycle = options.get(Option.CYCLE).orElse(old != null && old.cycle() ? 1 : 0) == 1;
    Long min = bound(options, Option.MINVALUE, old == null ? null : old.min());
    Long max = bound(options, Option.MAXVALUE, old == null ? null : old.max());
    long first = step > 0 ? requireNonNullElse(min, 1L) : requireNonNullElse(max, -1L);
    if (bounded || cycle) {
      min = requireNonNullElse(min, step > 0 ? 1 : lowest(bits));
      max = requireNonNullElse(max, step > 0 ? highest(bits) : -1);
    }
    Sequence sequence =
        new Sequence(
            options.get(Option.START).orElse(old == null ? first : old.start()),
            step,
            min,
            max,
            cycle,
            old == null ? null : old.restart(),
            options.get(Option.GENERATED).orElse(old != null && old.always() ? 1 : 0) == 1,
            old == null ? options.name() : old.name());
    if ((min != null && min < lowest(bits))
        || (max != null && max > highest(bits))
        || sequence.lowest() >= sequence.highest()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "MINVALUE must be below MAXVALUE, and both from %d to %d.", lowest(bits), highest(bits));
    }
    requireInBounds(sequence.start(), sequence, bits, SqlState.INVALID_ARGUMENT);
    if (!options.has(Option.RESTART)) {
      return sequence;
    }
    long next = options.get(Option.RESTART).orElse(sequence.start());
    requireInBounds(next, sequence, bits, SqlState.INVALID_ARGUMENT);
    return sequence.restartedAt(new Sequence.Position(next, false));
  }

  private static @Nullable Long bound(SequenceOptions options, Option option, @Nullable Long old) {
    OptionalLong given = options.get(option);
    return given.isPresent() ? Long.valueOf(given.getAsLong()) : options.has(option) ? null : old;
  }

  static void requireInBounds(long value, Sequence sequence, int bits, SqlState state) {
    long min = Math.max(sequence.lowest(), lowest(bits));
    long max = Math.min(sequence.highest(), highest(bits));
    if (value < min || value > max) {
      throw state.error(
          "The value %d is outside the sequence's bounds, %d to %d.", value, min, max);
    }
  }

  /** As {@code RESTART} with no value. */
  public static Sequence restarted(Sequence sequence) {
    return sequence.restartedAt(new Sequence.Position(sequence.start(), false));
  }
}
