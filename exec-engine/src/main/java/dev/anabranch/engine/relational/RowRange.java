package dev.anabranch.engine.relational;

import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;

/** The rows that a {@code LIMIT} keeps: from {@code start}, and before {@code end}. */
public record RowRange(long start, long end) {
  public static final RowRange ALL = new RowRange(0, Long.MAX_VALUE);

  public static RowRange of(Plan.Limit limit, OperatorContext context) {
    long offset = context.constant(limit.offset()) instanceof Number n ? n.longValue() : 0;
    long count = context.constant(limit.count()) instanceof Number n ? n.longValue() : ALL.end;
    if (offset < 0) {
      throw SqlState.INVALID_OFFSET.error("OFFSET must not be negative, but is %d.", offset);
    } else if (count < 0) {
      throw SqlState.INVALID_LIMIT.error("LIMIT must not be negative, but is %d.", count);
    }
    return new RowRange(offset, offset + Math.min(count, ALL.end - offset));
  }
}
