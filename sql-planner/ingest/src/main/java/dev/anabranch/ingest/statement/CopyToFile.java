package dev.anabranch.ingest.statement;

import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.storage.config.LocalPaths;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.text.FileExport;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.io.File;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * {@code COPY INTO 'location'}: exports a query to one file, or to one for each partition. A file
 * is written at once, and stays even if the transaction rolls back.
 */
record CopyToFile(Loading.Export syntax) implements Statement<StatementContext> {
  private static final List<Field> FIELDS =
      List.of(new Field("file", DataType.VARCHAR), new Field("rows_written", DataType.BIGINT));

  @Override
  public List<ResultColumn> describe(StatementContext context) {
    context.binder().bind(syntax.query());
    return FIELDS.stream().map(ResultColumn::of).toList();
  }

  @Override
  public Result run(StatementContext context) {
    context.settings().requireExternalAccess();
    boolean force =
        syntax
            .options()
            .without(FileFormat.FOR_WRITING)
            .only(List.of("FORCE"), "an export")
            .flag("FORCE", false);
    FileFormat format =
        FileFormat.forWriting(syntax.format().plus(syntax.options(), FileFormat.FOR_WRITING));
    String location = context.arguments().text(syntax.location());
    boolean folder = location.endsWith("/") || location.endsWith(File.separator);
    boolean partitioned = !syntax.partitionBy().isEmpty();
    String extension =
        Names.fold(Objects.requireNonNullElse(format.type(), FileFormat.Type.PARQUET).name());
    if (partitioned && !folder) {
      throw SqlState.INVALID_ARGUMENT.error(
          "PARTITION BY writes to a folder. End its name with /.");
    } else if (partitioned && force) {
      throw SqlState.NOT_SUPPORTED.error(
          "FORCE is not supported with PARTITION BY. Export to a new folder.");
    } else if (folder) {
      location += "data." + extension;
    }
    location = LocalPaths.resolve(location).replace(File.separatorChar, '/');
    int slash = location.lastIndexOf('/');
    String key = location.substring(slash + 1);
    BoundQuery query = context.binder().bind(syntax.query());
    FileExport export =
        new FileExport(format, fieldsOf(query), context.evaluation().zone(), context.memory());
    try (ObjectStore store =
        ObjectStores.open(slash < 0 ? "." : location.substring(0, slash + 1), context.settings())) {
      requireOutside(store, key, context);
      if (partitioned) {
        Map<String, Long> files =
            new PartitionedExport(export, syntax.partitionBy(), store, extension, context)
                .write(query.plan());
        return report(files, store);
      }
      // Checked again at the end: during a long export, the statement may be cancelled or the file
      // created.
      Runnable mayWrite =
          () -> {
            context.evaluation().cancellation().check();
            requireFree(store, key, force);
          };
      mayWrite.run();
      long count = export.write(() -> context.run(query.plan()), store, key, mayWrite);
      return report(Map.of(key, count), store);
    }
  }

  private static Result report(Map<String, Long> rowsByKey, ObjectStore store) {
    List<List<Object>> files = new ArrayList<>();
    rowsByKey.forEach((key, rows) -> files.add(List.of(store.locationOf(key), rows)));
    return Result.command(
        ResultStream.of(FIELDS, files),
        rowsByKey.values().stream().mapToLong(Long::longValue).sum());
  }

  private static void requireOutside(ObjectStore store, String key, StatementContext context) {
    try (ObjectStore warehouse =
        ObjectStores.open(context.settings().location(), context.settings())) {
      if (store.locationOf(key).startsWith(warehouse.root() + "/")) {
        throw SqlState.NOT_PERMITTED.error(
            "%s is inside the warehouse. Export to another place.", store.locationOf(key));
      }
    }
  }

  private static void requireFree(ObjectStore store, String key, boolean force) {
    if (!force && store.size(key).isPresent()) {
      throw SqlState.DUPLICATE_OBJECT.error(
          "%s already exists. FORCE = TRUE replaces it.", store.locationOf(key));
    }
  }

  private static List<Field> fieldsOf(BoundQuery query) {
    Set<String> names = new HashSet<>();
    for (ResultColumn column : query.columns()) {
      if (!names.add(Names.fold(column.label()))) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "The query has two columns named '%s'. Rename one with AS.", column.label());
      }
    }
    return query.columns().stream()
        .map(column -> new Field(column.label(), column.type()))
        .toList();
  }
}
