package dev.anabranch.engine.relational;

import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.Plan;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that a {@code LIMIT} keeps: from {@code start}, and before {@code end}. */
public record RowRange(long start, long end) {
  public static final RowRange ALL = new RowRange(0, Long.MAX_VALUE);

  /** Gives the range of each run. */
  public static Supplier<RowRange> compile(Plan.Limit limit, OperatorContext context) {
    Supplier<@Nullable Object> offset = context.compiledConstant(limit.offset());
    Supplier<@Nullable Object> count = context.compiledConstant(limit.count());
    return () -> of(offset.get(), count.get());
  }

  private static RowRange of(@Nullable Object skipped, @Nullable Object kept) {
    long offset = skipped instanceof Number n ? Failures.checkOffset(n.longValue()) : 0;
    long count = kept instanceof Number n ? Failures.checkLimit(n.longValue()) : ALL.end;
    return new RowRange(offset, offset + Math.min(count, ALL.end - offset));
  }
}
