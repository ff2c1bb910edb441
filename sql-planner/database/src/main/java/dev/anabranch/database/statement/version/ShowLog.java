package dev.anabranch.database.statement.version;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.history.trail.TableLog;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.statement.Report;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.database.system.RefTables;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.source.RowSource;
import org.jspecify.annotations.Nullable;

/** {@code SHOW LOG}: the newest commit first. */
public record ShowLog(@Nullable At at, @Nullable TableName table)
    implements Report<VersionContext> {
  @Override
  public RowSource rows(VersionContext context) {
    if (table != null) {
      ResolvedName place = context.names().locate(table);
      Commit head = context.transaction().headOf(place.revision());
      return TableLog.of(head, place.requireTable().key(), context.versions(), context.memory());
    }
    return RefTables.shortLog(
        context.history(), context.transaction().headOf(context.names().revision(at)));
  }
}
