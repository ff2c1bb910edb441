package dev.anabranch.jdbc.tool;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.ResultStream;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result, read row by row. Columns count from 0. */
public final class ResultRows implements AutoCloseable {
  private final ResultStream rows;
  private final ZoneId zone;
  private Batch batch = new Batch(new Vector[0], 0);
  private int row = -1;
  private boolean drained;

  public ResultRows(ResultStream rows, ZoneId zone) {
    this.rows = rows;
    this.zone = zone;
  }

  public List<String> labels() {
    return rows.columns().stream().map(ResultColumn::label).toList();
  }

  /** The labels with their types. */
  public List<Field> fields() {
    return rows.columns().stream().map(column -> new Field(column.label(), column.type())).toList();
  }

  /** The rows in batches, for a reader that does not call {@link #next}. */
  public BatchStream batches() {
    return rows.batches();
  }

  public int width() {
    return rows.columns().size();
  }

  public DataType type(int column) {
    return rows.columns().get(column).type();
  }

  public boolean isNumber(int column) {
    return type(column).kind().isNumeric();
  }

  public ZoneId zone() {
    return zone;
  }

  public boolean next() {
    row++;
    while (!drained && row >= batch.size()) {
      Batch next = rows.batches().next();
      if (next == null) {
        drained = true;
      } else {
        batch = next;
        row = 0;
      }
    }
    return !drained;
  }

  public @Nullable Object value(int column) {
    return Values.get(batch.column(column), row);
  }

  /** The value as {@code getString} gives it. */
  public @Nullable String text(int column) {
    return ValueText.of(batch.column(column), row, zone);
  }

  @Override
  public void close() {
    rows.batches().close();
  }
}
