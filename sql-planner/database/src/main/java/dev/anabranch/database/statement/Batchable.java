package dev.anabranch.database.statement;

import dev.anabranch.database.result.BatchResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that can run a whole JDBC batch at once. */
public interface Batchable extends Statement<PlanContext> {
  /** False if each entry must be checked, and have its actions, before the next one runs. */
  boolean canBatch(PlanContext context);

  /** Each row has the parameters of one entry. */
  BatchResult runBatch(PlanContext context, List<List<@Nullable Object>> rows);
}
