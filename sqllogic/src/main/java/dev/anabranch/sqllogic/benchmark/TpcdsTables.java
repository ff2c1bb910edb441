package dev.anabranch.sqllogic.benchmark;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;

/** TPC-DS's tables. */
final class TpcdsTables {
  private TpcdsTables() {}

  static List<GeneratedTable> at(double scale) {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(table -> table(table, Session.getDefaultSession().withScale(scale).withTable(table)))
        .toList();
  }

  private static GeneratedTable table(Table table, Session session) {
    Map<String, String> types = new LinkedHashMap<>();
    for (Column column : table.getColumns()) {
      types.put(column.getName(), type(column.getType()));
    }
    return new GeneratedTable.Rows(
        table.getName(),
        types,
        () ->
            StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
                .filter(rows -> !rows.isEmpty())
                .map(rows -> rows.get(0)));
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "BIGINT";
      case DECIMAL ->
          "DECIMAL("
              + type.getPrecision().orElseThrow()
              + ","
              + type.getScale().orElseThrow()
              + ")";
      case CHAR -> "VARCHAR";
      case INTEGER, DATE, TIME, VARCHAR -> type.getBase().name();
    };
  }
}
