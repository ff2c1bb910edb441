package dev.anabranch.planner.statement.version;

import dev.anabranch.planner.parse.At;
import dev.anabranch.planner.resolve.Run;
import dev.anabranch.planner.statement.Report;
import dev.anabranch.planner.system.RefTables;
import dev.anabranch.storage.source.RowSource;
import org.jspecify.annotations.Nullable;

/** {@code SHOW LOG}: the newest commit first. */
public record ShowLog(@Nullable At at) implements Report {
  @Override
  public RowSource rows(Run run) {
    return RefTables.shortLog(run.workspace().history(), run.scope().revision(at).commit());
  }
}
