package dev.anabranch.ingest.statement;

import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.database.modify.LoadWriter;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.LoadOutcome;
import dev.anabranch.ingest.row.LoadWarnings;
import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.ingest.row.ScannedSource;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The table of a {@code COPY INTO}, and the columns that it fills. */
final class Destination {
  private final StatementContext context;
  private final ResolvedName place;
  private final VersionedTable table;
  private final LoadWriter arriving;
  private final List<LoadColumn> columns = new ArrayList<>();
  private final LoadWarnings notes;

  Destination(StatementContext context, TableName name, List<String> names) {
    this.context = context;
    this.place = context.writable(name);
    this.table = place.loadTable();
    this.arriving = new LoadWriter(table, names, context);
    this.notes =
        new LoadWarnings(
            table.name(),
            names.isEmpty() ? LoadWarnings.Extra.WARN : LoadWarnings.Extra.IGNORE,
            context::warn);
    List<Field> fields = table.columns();
    for (int position : arriving.positions()) {
      NestedField column = table.schema().columns().get(position);
      boolean filled =
          table.definition().identities().containsKey(column.fieldId())
              || table.definition().generated().containsKey(column.fieldId());
      columns.add(
          new LoadColumn(
              column.name(),
              fields.get(position).type(),
              column.isRequired() && !filled,
              filled || table.definition().defaults().containsKey(column.fieldId())));
    }
  }

  VersionedTable table() {
    return table;
  }

  List<LoadColumn> columns() {
    return columns;
  }

  LoadWarnings notes() {
    return notes;
  }

  /** Inserts rows that have the fields of a {@link RowBatch}. */
  void insert(Function<ScanRequest, Scan> scans, String name, double estimatedRows) {
    Plan rows =
        TranslatedQuery.scan(
            new ScannedSource(name, RowBatch.fieldsOf(columns), estimatedRows, scans));
    Iterator<Expr.Column> flags = rows.columns().listIterator(columns.size());
    List<Expr> values = new ArrayList<>();
    for (LoadColumn column : columns) {
      Expr given = rows.columns().get(values.size());
      values.add(
          column.hasDefault()
              ? new Expr.Case(
                  List.of(flags.next(), given, arriving.defaultOf(values.size())), column.type())
              : given);
    }
    arriving.insert(rows, values);
  }

  /** Reads and converts the rows, but writes none: the validation pass. */
  void validate(Function<ScanRequest, Scan> scans, String name) {
    Plan rows = TranslatedQuery.scan(new ScannedSource(name, List.of(), 0, scans));
    Plan count =
        new Plan.Aggregate(
            rows,
            List.of(),
            List.of(AggregateCall.of(new Expr.Column("rows", DataType.BIGINT), "count")));
    try (BatchStream counted = context.run(count)) {
      counted.next();
    }
  }

  Load load(
      Load.Kind kind,
      String mark,
      String stamp,
      LoadOutcome outcome,
      @Nullable String relativePath) {
    return new Load(
        kind,
        mark,
        stamp,
        outcome.goodRows(),
        outcome.badRows(),
        Micros.of(context.evaluation().statementTime()),
        relativePath);
  }

  /**
   * Stages the rows and their load records in the transaction together, so that a load happens
   * exactly once.
   */
  void save(Map<String, Load> loads) {
    table.recordLoads(loads);
    context.save(place, table, "COPY INTO");
    notes.finish(columns, true);
  }
}
