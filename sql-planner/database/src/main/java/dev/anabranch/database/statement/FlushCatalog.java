package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.flush.TailFlush;
import dev.anabranch.storage.version.VersionStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code FLUSH CATALOG}: stores the tables of one commit or, with no {@code AT}, of all branches
 * and tags as plain Iceberg.
 */
public record FlushCatalog(@Nullable At at) implements Command<MaintenanceContext> {
  @Override
  public Result run(MaintenanceContext context) {
    context.beginRefCommand("FLUSH CATALOG");
    VersionStore versions = context.versions();
    List<Commit> commits =
        at == null
            ? versions.refs().stream().map(ref -> versions.commitOf(ref.hash())).distinct().toList()
            : List.of(context.names().revision(at).commit());
    int flushed =
        new TailFlush(context.warehouse(), WritePlans.resources(context)).flushAll(commits, null);
    return Command.counted(
        "Flushed %d %s".formatted(flushed, flushed == 1 ? "table" : "tables"), flushed);
  }
}
