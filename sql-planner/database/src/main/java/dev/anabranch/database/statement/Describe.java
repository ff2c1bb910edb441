package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.syntax.parsed.ParsedQuery;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.system.ColumnFacts;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code DESCRIBE}: a row for each column of a table or view. */
public record Describe(TableName name) implements Report<StatementContext> {
  private static final List<Field> FIELDS =
      Stream.of(
              "column_name",
              "data_type",
              "is_nullable",
              "column_key",
              "column_default",
              "column_comment")
          .map(column -> new Field(column, DataType.VARCHAR))
          .toList();

  @Override
  public RowSource rows(StatementContext context) {
    return BatchSource.ofRows(
        "columns", FIELDS, columns(context).stream().map(Describe::row).toList());
  }

  private List<ColumnFacts> columns(StatementContext context) {
    ResolvedName place = context.names().locate(name);
    if (!SystemTables.isSystemSchema(place.schema())
        && !(place.requireRelation() instanceof ViewEntry)) {
      return ColumnFacts.ofTable(place.loadTable());
    }
    // Bind a query on the view, not the view's own text, so that an error names the view.
    String sql = "SELECT * FROM " + Names.quote(place.name());
    return ColumnFacts.ofView(
        new ViewEntry(place.schema(), place.name(), sql, place.schema(), List.of()),
        context.bindStored(sql, place.schema(), place.revision()).columns());
  }

  private static List<@Nullable String> row(ColumnFacts column) {
    return Arrays.asList(
        column.name(),
        column.type().toString(),
        column.nullable() ? "YES" : "NO",
        column.inKey() ? "PRIMARY KEY" : null,
        column.defaultSql() == null ? column.generationSql() : column.defaultSql(),
        column.comment());
  }

  /** The same for the columns of a query, which does not run. */
  public record OfQuery(ParsedQuery query) implements Report<StatementContext> {
    @Override
    public RowSource rows(StatementContext context) {
      ViewEntry unnamed = new ViewEntry(context.schema(), "query", "", context.schema(), List.of());
      List<ColumnFacts> columns =
          ColumnFacts.ofView(unnamed, context.binder().bind(query).columns());
      return BatchSource.ofRows("columns", FIELDS, columns.stream().map(Describe::row).toList());
    }
  }
}
