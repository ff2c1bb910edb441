package dev.anabranch.planner.load.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Makes rows of JSON objects, whose keys name columns. One thread uses it. */
public final class JsonRows {
  private static final int MOST_KEYS_KEPT = 10_000;

  private final List<LoadColumn> columns;
  private final JsonValues values;
  private final ColumnMatcher matcher;
  private final Consumer<String> onUnknownKey;
  private final Map<String, Integer> positions = new HashMap<>();
  private final BitSet given = new BitSet();

  public JsonRows(List<LoadColumn> columns, TextValues texts, Consumer<String> onUnknownKey) {
    this.columns = columns;
    this.values = new JsonValues(texts);
    this.matcher = new ColumnMatcher(columns.stream().map(LoadColumn::name).toList());
    this.onUnknownKey = onUnknownKey;
  }

  /** Sets each column of the batch's present row, or throws a {@link BadRow}. */
  public void fill(Supplier<JsonNode> parsed, RowBatch batch) {
    JsonNode record;
    try {
      record = parsed.get();
    } catch (AnabranchException e) {
      throw new BadRow(e.state(), null, String.valueOf(e.getMessage()));
    }
    given.clear();
    for (Map.Entry<String, JsonNode> entry : record.properties()) {
      int position = positionOf(entry.getKey());
      if (position != ColumnMatcher.NONE) {
        set(position, entry.getValue(), batch);
      }
    }
    if (given.isEmpty() && !(record.isObject() && record.isEmpty())) {
      throw new BadRow(
          SqlState.BAD_VALUE,
          null,
          "'%s' is no object with any of the keys %s."
              .formatted(
                  Failures.shorten(record.toString()),
                  columns.stream().map(LoadColumn::name).toList()));
    }
    for (int absent = given.nextClearBit(0);
        absent < columns.size();
        absent = given.nextClearBit(absent + 1)) {
      batch.leaveOut(absent);
    }
  }

  private int positionOf(String key) {
    Integer known = positions.get(key);
    int position = known == null ? matcher.find(key) : known;
    if (known == null && positions.size() < MOST_KEYS_KEPT) {
      positions.put(key, position);
      if (position == ColumnMatcher.NONE) {
        onUnknownKey.accept(key);
      }
    }
    return position;
  }

  private void set(int position, JsonNode value, RowBatch batch) {
    LoadColumn column = columns.get(position);
    if (given.get(position)) {
      throw new BadRow(SqlState.BAD_VALUE, column.name(), "Two keys name this column.");
    }
    given.set(position);
    try {
      batch.set(position, values.convert(value, column.type()));
    } catch (AnabranchException e) {
      throw column.refuse(e);
    }
  }
}
