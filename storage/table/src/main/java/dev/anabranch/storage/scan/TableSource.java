package dev.anabranch.storage.scan;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** The rows of one state of an Iceberg table: its columns, and then {@link #HIDDEN_FIELDS}. */
public final class TableSource implements RowSource {
  /** Where a row is: its data file as the manifest spells it, and its position in that file. */
  public static final List<Field> HIDDEN_FIELDS =
      List.of(new Field("_file", DataType.VARCHAR), new Field("_pos", DataType.BIGINT));

  private final String name;
  private final List<Field> fields;

  /**
   * Reads nothing yet.
   *
   * @param snapshot null for a table that was never written
   * @param columns the columns of {@code schema}, with their declared lengths
   */
  public TableSource(
      String name,
      Table table,
      @Nullable Snapshot snapshot,
      Schema schema,
      List<Field> columns,
      ScanCache cache) {
    this.name = name;
    this.fields = Stream.concat(columns.stream(), HIDDEN_FIELDS.stream()).toList();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public Scan scan(ScanRequest request) {
    throw SqlState.NOT_SUPPORTED.error("Scanning %s is not supported.", name);
  }
}
