package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.system.RefTables;
import dev.anabranch.storage.source.RowSource;
import org.jspecify.annotations.Nullable;

/** {@code SHOW LOG}: the newest commit first. */
public record ShowLog(@Nullable At at) implements Report<VersionContext> {
  @Override
  public RowSource rows(VersionContext context) {
    return RefTables.shortLog(
        context.history(), context.transaction().headOf(context.names().revision(at)));
  }
}
