package dev.anabranch.ingest.sync;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.statement.ddl.CreateSchema;
import dev.anabranch.ingest.database.Binlog;
import dev.anabranch.ingest.database.CursorColumn;
import dev.anabranch.ingest.database.RowFilter;
import dev.anabranch.ingest.database.SourceConnection;
import dev.anabranch.ingest.database.SourceRows;
import dev.anabranch.ingest.database.SourceSchema;
import dev.anabranch.ingest.database.SourceTable;
import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code SYNC TABLE} and {@code SYNC SCHEMA}. All tables are read in one source transaction. */
public final class Sync implements Statement<StatementContext> {
  private static final List<Field> FIELDS =
      List.of(
          new Field("table_name", DataType.VARCHAR),
          new Field("source", DataType.VARCHAR),
          new Field("rows_loaded", DataType.BIGINT),
          new Field("mark", DataType.VARCHAR));

  private final Loading.Sync syntax;

  public Sync(Loading.Sync syntax) {
    this.syntax = syntax;
    if (syntax.mode().isIncremental() != (syntax.cursor() != null || syntax.cdc())) {
      throw SqlState.SYNTAX_ERROR.error(
          syntax.mode().isIncremental()
              ? "An INCREMENTAL mode must know what is new. Add CURSOR and a column, or CDC."
              : "A FULL mode reads every row, so it takes no CURSOR or CDC.");
    }
    if (syntax.source().size() > (syntax.wholeSchema() ? 2 : 3)) {
      throw SqlState.INVALID_NAME.error(
          "'%s' has too many parts: write source[.schema]%s.",
          String.join(".", syntax.source()), syntax.wholeSchema() ? "" : "[.table]");
    }
  }

  @Override
  public List<ResultColumn> describe(StatementContext context) {
    return FIELDS.stream().map(ResultColumn::of).toList();
  }

  @Override
  public Result run(StatementContext context) {
    context.settings().requireExternalAccess();
    if (syntax.wholeSchema()) {
      new CreateSchema(new Ddl.CreateSchema(syntax.target(), true)).run(context);
    } else {
      context.writable(syntax.target()).requireSchema();
    }
    SourceSettings source = SourceSettings.named(syntax.source().get(0), context.settings());
    List<String> except = syntax.definitionsExcept();
    DefinitionCopy definitions =
        except == null ? null : new DefinitionCopy(context, syntax.target(), except);
    List<SyncTarget> targets;
    try (SourceConnection connection =
        new SourceConnection(source, context.evaluation().cancellation())) {
      Binlog binlog = syntax.cdc() ? new Binlog(connection) : null;
      targets =
          syntax.wholeSchema()
              ? schemaTargets(connection, context, definitions)
              : List.of(tableTarget(connection, context));
      if (binlog != null) {
        new ChangeCapture(connection, binlog).apply(targets);
      } else {
        targets.forEach(target -> query(connection, target));
      }
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (SyncTarget target : targets) {
      target.save();
      rows.add(
          Arrays.asList(
              target.toString(), target.source().toString(), target.rowsLoaded(), target.mark()));
    }
    if (definitions != null) {
      definitions.afterRows();
    }
    return Result.command(
        ResultStream.of(FIELDS, rows), targets.stream().mapToLong(SyncTarget::rowsLoaded).sum());
  }

  private SyncTarget tableTarget(SourceConnection connection, StatementContext context) {
    List<String> path = syntax.source();
    SourceSchema schema = new SourceSchema(connection, path.size() == 3 ? path.get(1) : null);
    SourceTable table =
        schema.table(path.size() == 1 ? syntax.target().simpleName() : path.get(path.size() - 1));
    if (syntax.cdc() && schema.isView(table)) {
      throw SqlState.WRONG_OBJECT_TYPE.error("%s is a view, and CDC needs a table.", table);
    }
    return new SyncTarget(context, syntax.target(), table, syntax);
  }

  private List<SyncTarget> schemaTargets(
      SourceConnection connection, StatementContext context, @Nullable DefinitionCopy definitions) {
    List<String> path = syntax.source();
    SourceSchema schema = new SourceSchema(connection, path.size() == 2 ? path.get(1) : null);
    List<SourceTable> tables = schema.tables();
    Map<String, SourceTable> byName = new HashMap<>();
    for (SourceTable table : tables) {
      SourceTable twin = byName.put(Names.fold(table.name()), table);
      if (twin != null) {
        throw SqlState.DUPLICATE_TABLE.error(
            "%s and %s differ only in case. Give each a name of its own with SYNC TABLE.",
            twin, table);
      }
    }
    if (tables.isEmpty()) {
      context.warn("The source %s has no table that its user may read.".formatted(schema));
    }
    for (TableEntry entry :
        context.writableCatalog(syntax.target()).state().entries(TableEntry.class)) {
      if (Names.same(entry.schema(), syntax.target().simpleName())
          && !byName.containsKey(Names.fold(entry.name()))) {
        refuseIfDropped(entry, schema, context);
      }
    }
    if (definitions != null) {
      definitions.beforeRows(schema.definitions(), tables);
    }
    return tables.stream()
        .map(table -> new SyncTarget(context, nameOf(table.name()), table, syntax))
        .toList();
  }

  private void refuseIfDropped(TableEntry entry, SourceSchema schema, StatementContext context) {
    String source = schema + "." + entry.name();
    if (!entry.loads().equals(Loads.NONE)
        && !schema.has(entry.name())
        && context.writable(nameOf(entry.name())).loadTable().loads().containsKey(source)) {
      throw SqlState.SOURCE_CHANGED.error(
          "%s was dropped or renamed. Drop %s too, or rename it to keep its rows.",
          source, entry.displayName());
    }
  }

  private TableName nameOf(String table) {
    List<String> parts = new ArrayList<>(syntax.target().parts());
    parts.add(table);
    return new TableName(parts, syntax.target().at());
  }

  /** Loads what a query finds: every row, or those past the cursor. */
  private void query(SourceConnection connection, SyncTarget target) {
    String column = syntax.cursor();
    if (column == null) {
      try (SourceRows rows = new SourceRows(connection, target.source(), RowFilter.ALL)) {
        target.add(rows::next, syntax.mode() == Loading.Mode.FULL_OVERWRITE);
      }
      target.record(Load.Kind.FULL, "", "");
      return;
    }
    CursorColumn cursor = new CursorColumn(connection, target.source(), column);
    Load before = target.lastLoad(Load.Kind.CURSOR);
    if (before != null && !before.stamp().equals(cursor.name())) {
      throw SqlState.SOURCE_CHANGED.error(
          "%s was loaded by the CURSOR '%s'. Name that one, or add RESET to load it afresh.",
          target, before.stamp());
    }
    String mark = before == null ? "" : before.mark();
    String last = cursor.highest(mark);
    // An upsert makes rereading harmless. So a deduplicated table rereads the rows at the mark, to
    // catch ties, and all rows if it has a new column to fill.
    RowFilter filter =
        before == null || (target.isDeduped() && target.gainedColumns())
            ? cursor.upTo(last)
            : cursor.between(mark, target.isDeduped(), last);
    try (SourceRows rows = new SourceRows(connection, target.source(), filter)) {
      if (target.isDeduped()) {
        target.upsert(rows::next, cursor.name());
      } else {
        target.add(rows::next, false);
      }
    }
    if (before == null || target.rowsLoaded() > 0 || !last.equals(mark)) {
      target.record(Load.Kind.CURSOR, last, cursor.name());
    }
  }
}
