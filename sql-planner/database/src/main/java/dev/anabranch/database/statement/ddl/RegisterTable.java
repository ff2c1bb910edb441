package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Argument;
import dev.anabranch.compiler.syntax.Syntax;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Command;
import dev.anabranch.database.statement.VersionContext;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.scan.manifest.LiveFile;
import dev.anabranch.storage.source.Pruning;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableMetadata;

/**
 * {@code REGISTER TABLE}: creates a table that starts from another Iceberg table's files, without
 * copying them.
 */
public record RegisterTable(Syntax.Register syntax) implements Command<VersionContext> {
  @Override
  public Result run(VersionContext context) {
    ResolvedName place = context.creatable(syntax.table(), false);
    place.revision().requireVersioned();
    if (!ExistenceChecks.mayCreate(context, place, TableEntry.class, false, syntax.ifNotExists())) {
      return Command.nothingToDo("The table " + place + " already exists");
    }
    TableMetadata source = source(context);
    VersionedTable table =
        context.transaction().tables().register(place.requireSchema(), place.name(), source);
    table.columns().forEach(column -> Definitions.columnName(column.name()));
    List<LiveFile> files = ((TableSource) context.relation(table).source()).files(Pruning.KEEP_ALL);
    files.stream()
        .flatMap(
            live -> Stream.<ContentFile<?>>concat(Stream.of(live.file()), live.deletes().stream()))
        .forEach(file -> requireUsable(file, context));
    context.save(place, table, "REGISTER TABLE");
    context.warn(
        "%s reads files that belong to the table at %s. If its owner expires snapshots or drops it, they may be deleted."
            .formatted(table.name(), source.location()));
    return Command.done(
        "Registered %s, with %s data files left in place".formatted(table.name(), files.size()));
  }

  private TableMetadata source(VersionContext context) {
    Argument file = syntax.file();
    if (file == null) {
      return context
          .names()
          .locate(new TableName(syntax.source(), null))
          .loadTable()
          .operations()
          .current();
    }
    context.settings().requireExternalAccess();
    return context.tables().readOutside(context.arguments().text(file));
  }

  /**
   * Refuses a file that we cannot read, or that is inside the warehouse, where a vacuum would not
   * see that this table uses it.
   */
  private static void requireUsable(ContentFile<?> file, VersionContext context) {
    context.tables().requireOutside(file.location());
    if (file.format() != FileFormat.PARQUET && file.format() != FileFormat.PUFFIN) {
      throw SqlState.NOT_SUPPORTED.error(
          "The file %s is in the format %s, which is not supported. Rewrite it as Parquet.",
          file.location(), file.format());
    }
  }
}
