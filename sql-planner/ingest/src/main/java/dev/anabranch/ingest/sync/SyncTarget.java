package dev.anabranch.ingest.sync;

import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.database.modify.LoadWriter;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.WindowCall;
import dev.anabranch.ingest.database.SourceTable;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The target table of one {@code SYNC}, paired with its source table. Its changes reach the
 * transaction only when it is saved.
 */
final class SyncTarget {
  private final StatementContext context;
  private final TableName name;
  private final SourceTable source;
  private final Loading.Sync sync;
  private final SyncTargetShape shape;
  private final VersionedTable table;
  private final boolean gainedColumns;
  private final LoadWriter arriving;
  private final List<LoadColumn> columns = new ArrayList<>();
  private @Nullable Load load;
  private long rowsLoaded;

  SyncTarget(StatementContext context, TableName name, SourceTable whole, Loading.Sync sync) {
    this.context = context;
    this.name = name;
    this.source = withoutGenerated(whole, context.writable(name));
    this.sync = sync;
    this.shape = new SyncTargetShape(source, sync);
    this.table = open(context.writable(name));
    this.gainedColumns = shape.addNewColumns(table, context);
    if (isDeduped() && SyncTargetShape.keyOf(table).isEmpty()) {
      throw SqlState.INVALID_DEFINITION.error(
          "INCREMENTAL DEDUPED needs a primary key, and %s has none. %s",
          source.key().isEmpty() ? source : this,
          sync.cdc() ? "Add one, or use INCREMENTAL APPEND." : "Give " + this + " one first.");
    }
    this.arriving = new LoadWriter(table, shape.names(), context);
    for (int position : arriving.positions()) {
      Field field = table.columns().get(position);
      columns.add(
          new LoadColumn(
              field.name(), field.type(), table.column(field.name()).isRequired(), false));
    }
    this.load = table.loads().get(source.toString());
  }

  /** The table computes those columns itself. */
  private static SourceTable withoutGenerated(SourceTable source, ResolvedName place) {
    if (!(place.relation().orElse(null) instanceof TableEntry entry)
        || entry.definition().generated().isEmpty()) {
      return source;
    }
    List<String> computed =
        entry.definition().generated().keySet().stream()
            .map(place.loadTable().schema()::findColumnName)
            .map(Names::fold)
            .toList();
    return new SourceTable(
        source.source(),
        source.schema(),
        source.name(),
        source.columns().stream()
            .filter(column -> !computed.contains(Names.fold(column.name())))
            .toList(),
        source.key());
  }

  private VersionedTable open(ResolvedName place) {
    if (place.relation().isEmpty()) {
      return shape.create(context, place);
    }
    VersionedTable existing = place.loadTable();
    Optional<String> mismatch = shape.mismatch(existing);
    if (mismatch.isPresent() && !sync.reset()) {
      throw SqlState.SOURCE_CHANGED.error(
          "%s ALTER TABLE to match, or add RESET to make the table afresh.", mismatch.get());
    } else if (mismatch.isPresent()) {
      return shape.create(context, place);
    } else if (sync.reset() || sync.mode() == Loading.Mode.FULL_OVERWRITE) {
      existing.forgetLoads();
    }
    if (sync.reset()) {
      Modification.truncate(existing, context);
    }
    return existing;
  }

  SourceTable source() {
    return source;
  }

  boolean isDeduped() {
    return sync.mode() == Loading.Mode.INCREMENTAL_DEDUPED;
  }

  /**
   * Whether this sync added columns. Old rows may have values in them, although their cursor has
   * not moved.
   */
  boolean gainedColumns() {
    return gainedColumns;
  }

  /**
   * The previous load, if any. Fails if it was of another kind, since its mark then cannot say
   * where to resume.
   */
  @Nullable Load lastLoad(Load.Kind kind) {
    if (load != null && load.kind() != kind) {
      throw SqlState.SOURCE_CHANGED.error(
          "%s was last loaded from %s in another mode, so it is unknown what is new. Add RESET to load it afresh.",
          this, source);
    }
    return load;
  }

  /** Makes batches of rows that have the source's values, and then {@code more}. */
  SourceBatches batches(List<Field> more) {
    List<LoadColumn> all = new ArrayList<>(columns.subList(0, source.columns().size()));
    more.forEach(field -> all.add(LoadColumn.plain(field)));
    return new SourceBatches(source, all, context);
  }

  /**
   * Streams rows into the table, appending them or {@code replacing} all rows. Each has a value for
   * every column of the shape.
   */
  void add(SourceBatches.Feed rows, boolean replacing) {
    Plan plan = TranslatedQuery.scan(new SourceBatches(source, columns, context).streaming(rows));
    rowsLoaded +=
        replacing
            ? arriving.overwrite(plan, plan.columns())
            : arriving.insert(plan, plan.columns());
  }

  /**
   * Upserts rows by primary key. Of several with the same key, the one with the highest {@code
   * cursor} wins.
   */
  void upsert(SourceBatches.Feed rows, String cursor) {
    if (table.contents().wasNeverWritten() && shape.hasSourceKey(table)) {
      add(rows, false);
      return;
    }
    try (SourceBatches batches = batches(List.of())) {
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        batches.buffer(row);
      }
      if (batches.bufferedRows() > 0) {
        Plan plan = TranslatedQuery.scan(batches.buffered());
        rowsLoaded +=
            arriving.replaceByKey(latest(plan, positionOf(cursor)), plan.columns(), Exprs.TRUE);
      }
    }
  }

  /**
   * Applies CDC rows, which end with {@link SyncTargetShape#CHANGE_FIELDS}. {@code deletion} is the
   * {@code _op} of a delete.
   */
  void apply(SourceBatches changes, String deletion) {
    Plan plan = TranslatedQuery.scan(changes.buffered());
    int width = source.columns().size();
    if (isDeduped()) {
      Expr present =
          Exprs.test("<>", plan.columns().get(width), new Expr.Literal(deletion, DataType.VARCHAR));
      arriving.replaceByKey(latest(plan, width + 1), plan.columns().subList(0, width), present);
    } else {
      arriving.insert(plan, plan.columns());
    }
    rowsLoaded += changes.bufferedRows();
  }

  /** For each key, the row with the highest value in a column. */
  private Plan latest(Plan rows, int order) {
    List<Expr.Column> key =
        SyncTargetShape.keyOf(table).stream()
            .map(part -> rows.columns().get(positionOf(part)))
            .toList();
    Expr.Column rank = new Expr.Column("rank", DataType.BIGINT);
    Plan ranked =
        new Plan.Window(
            rows,
            key,
            List.of(new Plan.SortKey(rows.columns().get(order), true, false)),
            List.of(
                new WindowCall(
                    AggregateCall.of(rank, "row_number"), WindowCall.Frame.DEFAULT, false)));
    return new Plan.Filter(ranked, Exprs.test("=", rank, new Expr.Literal(1L, DataType.BIGINT)));
  }

  private int positionOf(String column) {
    return source
        .columns()
        .indexOf(
            source
                .column(column)
                .orElseThrow(
                    () ->
                        SqlState.UNKNOWN_COLUMN.error(
                            "The key of %s has the column '%s', which is not in %s.",
                            this, column, source)));
  }

  void record(Load.Kind kind, String mark, String stamp) {
    load =
        new Load(
            kind,
            mark,
            stamp,
            rowsLoaded,
            0,
            Micros.of(context.evaluation().statementTime()),
            null);
    table.recordLoads(Map.of(source.toString(), load));
  }

  long rowsLoaded() {
    return rowsLoaded;
  }

  @Nullable String mark() {
    return load == null || load.mark().isEmpty() ? null : load.mark();
  }

  void save() {
    ResolvedName place = context.writable(name);
    if (sync.definitionsExcept() == null) {
      context.saveRows(place, table, "SYNC", null);
    } else {
      // The source has carried out its keys' actions, and the other tables' rows already show them.
      context.save(place, table, "SYNC");
    }
  }

  @Override
  public String toString() {
    return table.name();
  }
}
