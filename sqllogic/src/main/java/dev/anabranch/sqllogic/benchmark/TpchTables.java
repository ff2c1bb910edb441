package dev.anabranch.sqllogic.benchmark;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** TPC-H's tables, with money and quantities as exact decimals. */
final class TpchTables {
  private static final int STANDARD_TEXT_BYTES = 300 << 20;

  private final double scale;
  private @Nullable TextPool text;

  private TpchTables(double scale) {
    this.scale = scale;
  }

  static List<GeneratedTable.Rows> at(double scale) {
    return new TpchTables(scale).all();
  }

  private List<GeneratedTable.Rows> all() {
    Distributions words = Distributions.getDefaultDistributions();
    return List.of(
        table(TpchTable.REGION, () -> new RegionGenerator(words, text())),
        table(TpchTable.NATION, () -> new NationGenerator(words, text())),
        table(TpchTable.SUPPLIER, () -> new SupplierGenerator(scale, 1, 1, words, text())),
        table(TpchTable.CUSTOMER, () -> new CustomerGenerator(scale, 1, 1, words, text())),
        table(TpchTable.PART, () -> new PartGenerator(scale, 1, 1, words, text())),
        table(TpchTable.PART_SUPPLIER, () -> new PartSupplierGenerator(scale, 1, 1, text())),
        table(TpchTable.ORDERS, () -> new OrderGenerator(scale, 1, 1, words, text())),
        table(TpchTable.LINE_ITEM, () -> new LineItemGenerator(scale, 1, 1, words, text())));
  }

  /**
   * Comments are cut from this text. Below scale 1, making all of it would take longer than the
   * rows.
   */
  private TextPool text() {
    if (text == null) {
      text =
          new TextPool(
              (int) (STANDARD_TEXT_BYTES * Math.min(1, scale)),
              Distributions.getDefaultDistributions());
    }
    return text;
  }

  private static <E extends TpchEntity> GeneratedTable.Rows table(
      TpchTable<E> table, Supplier<Iterable<E>> generator) {
    Map<String, String> types = new LinkedHashMap<>();
    table.getColumns().forEach(column -> types.put(column.getColumnName(), type(column)));
    return new GeneratedTable.Rows(
        table.getTableName(),
        types,
        () ->
            StreamSupport.stream(generator.get().spliterator(), false)
                .map(
                    row -> table.getColumns().stream().map(column -> value(column, row)).toList()));
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case DOUBLE -> "DECIMAL(15,2)";
      case INTEGER, DATE, VARCHAR -> column.getType().getBase().name();
    };
  }

  private static <E extends TpchEntity> String value(TpchColumn<E> column, E row) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Long.toString(column.getIdentifier(row));
      case INTEGER -> Integer.toString(column.getInteger(row));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(row) * 100), 2).toString();
      case DATE -> LocalDate.ofEpochDay(column.getDate(row)).toString();
      case VARCHAR -> column.getString(row);
    };
  }
}
