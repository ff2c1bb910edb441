package dev.anabranch.jdbc.metadata;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.result.ResultStream;
import dev.anabranch.jdbc.result.ScrollingResultSet;
import dev.anabranch.jdbc.value.JdbcType;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the result set of a metadata call, with the columns that JDBC prescribes. */
final class MetadataRows {
  private final List<Field> columns;
  private final Map<String, Integer> positions = new HashMap<>();
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  /**
   * {@code header} lists the column names, separated by spaces. A column is text unless its name
   * ends in {@code :int}, {@code :long} or {@code :boolean}.
   */
  MetadataRows(String header) {
    columns = Arrays.stream(header.strip().split("\\s+")).map(MetadataRows::column).toList();
    columns.forEach(column -> positions.put(column.name(), positions.size()));
  }

  private static Field column(String declaration) {
    String[] parts = declaration.split(":");
    return new Field(
        parts[0],
        parts.length == 1 ? DataType.VARCHAR : JdbcType.named(parts[1].replace("long", "bigint")));
  }

  /** Adds a row whose columns are null until they are set. */
  Row add() {
    Row row = new Row();
    rows.add(row.values);
    return row;
  }

  final class Row {
    private final List<@Nullable Object> values = Arrays.asList(new Object[columns.size()]);

    Row set(String column, @Nullable Object value) {
      values.set(indexOf(column), value);
      return this;
    }

    /** Sets the catalog, schema and name columns that start with {@code prefix}. */
    Row table(String prefix, QualifiedTable table) {
      return set(prefix + "_CAT", table.catalog())
          .set(prefix + "_SCHEM", table.schema())
          .set(prefix + "_NAME", table.name());
    }
  }

  private int indexOf(String column) {
    return requireNonNull(positions.get(column), column);
  }

  /** The rows, ordered by the given columns. */
  ResultSet result(String... order) throws SQLException {
    // Stable sorts from the last key to the first give the order of all the keys.
    for (int i = order.length - 1; i >= 0; i--) {
      int index = indexOf(order[i]);
      rows.sort((left, right) -> compare(left.get(index), right.get(index)));
    }
    return ScrollingResultSet.detached(ResultStream.of(columns, rows), ZoneOffset.UTC);
  }

  private static int compare(@Nullable Object left, @Nullable Object right) {
    return left instanceof Integer one && right instanceof Integer other
        ? one.compareTo(other)
        : String.valueOf(left).compareTo(String.valueOf(right));
  }
}
