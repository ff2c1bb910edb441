package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.result.Result;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.flush.TailFlush;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.moved.MovedTables;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.write.WriteResources;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code FLUSH CATALOG}: stores the tables of one commit or, with no {@code AT}, of all branches
 * and tags as plain Iceberg, with the paths of this location.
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
    WriteResources resources = WritePlans.resources(context);
    TailFlush tails = new TailFlush(context.warehouse(), resources);
    Set<TableEntry> written = new HashSet<>(tails.flushAll(commits, null));
    // No other engine reaches a warehouse in memory, or a sandbox.
    if (!context.warehouse().isInMemory()
        && resources.settings().text(Property.SANDBOX).isEmpty()) {
      written.addAll(new MovedTables(context.warehouse(), resources).writeAll(commits));
    }
    int flushed = written.size();
    return Command.counted(
        "Flushed %d %s".formatted(flushed, flushed == 1 ? "table" : "tables"), flushed);
  }
}
