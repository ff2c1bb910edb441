package dev.anabranch.database.system;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One column of a table or view, as the system tables and {@code DESCRIBE} show it. */
public record ColumnFacts(
    RelationEntry relation,
    int position,
    String name,
    DataType type,
    boolean nullable,
    @Nullable String defaultSql,
    @Nullable Sequence identity,
    @Nullable String expression,
    boolean inKey,
    @Nullable String comment) {
  public static List<ColumnFacts> ofTable(VersionedTable table) {
    TableDefinition definition = table.definition();
    List<ColumnFacts> facts = new ArrayList<>();
    for (Types.NestedField column : table.schema().columns()) {
      int id = column.fieldId();
      facts.add(
          new ColumnFacts(
              table.entry(),
              facts.size() + 1,
              column.name(),
              IcebergTypes.toSql(column, definition),
              column.isOptional(),
              definition.defaults().get(id),
              definition.identities().get(id),
              Optional.ofNullable(definition.generated().get(id))
                  .map(
                      stored ->
                          DdlWriter.renamed(
                              stored.sql(),
                              stored.fieldIds(),
                              stored.columnNames(),
                              table.schema()))
                  .orElse(null),
              table.schema().identifierFieldIds().contains(id),
              column.doc()));
    }
    return facts;
  }

  public static List<ColumnFacts> ofView(ViewEntry view, List<ResultColumn> columns) {
    List<ColumnFacts> facts = new ArrayList<>();
    for (ResultColumn column : columns) {
      int index = facts.size();
      String name = index < view.columns().size() ? view.columns().get(index) : column.label();
      facts.add(
          new ColumnFacts(
              view,
              index + 1,
              name,
              column.type(),
              column.nullable(),
              null,
              null,
              null,
              false,
              null));
    }
    return facts;
  }

  /** The column's {@code GENERATED} clause, if it has one. */
  public @Nullable String generationSql() {
    if (identity == null) {
      return expression == null ? null : "GENERATED ALWAYS AS (" + expression + ") STORED";
    }
    return identitySql(identity);
  }

  public static String identitySql(Sequence identity) {
    String options =
        (identity.start() == 1 && identity.step() == 1
                ? ""
                : " START WITH " + identity.start() + " INCREMENT BY " + identity.step())
            + (identity.min() == null ? "" : " MINVALUE " + identity.min())
            + (identity.max() == null ? "" : " MAXVALUE " + identity.max())
            + (identity.cycle() ? " CYCLE" : "");
    return "GENERATED %s AS IDENTITY%s"
        .formatted(
            identity.always() ? "ALWAYS" : "BY DEFAULT",
            options.isEmpty() ? "" : " (" + options.strip() + ")");
  }
}
