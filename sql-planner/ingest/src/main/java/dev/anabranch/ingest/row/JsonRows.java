package dev.anabranch.ingest.row;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Converts JSON objects to rows, matching keys to columns. Not thread-safe. */
public final class JsonRows {
  private static final int MAX_CACHED_KEYS = 10_000;

  private final SourceColumns source;
  private final List<LoadColumn> columns;
  private final List<JsonValues> values = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private final BitSet given = new BitSet();

  public JsonRows(SourceColumns source) {
    this.source = source;
    this.columns = source.columns();
    for (TextValues texts : source.texts(false)) {
      values.add(new JsonValues(texts, columns.get(values.size()).inferred()));
    }
  }

  /** Sets each column of the batch's current row, or throws a {@link BadRow}. */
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
                  IntStream.range(0, columns.size())
                      .filter(i -> !source.constants().containsKey(i))
                      .mapToObj(i -> columns.get(i).name())
                      .toList()));
    }
    for (int absent = given.nextClearBit(0);
        absent < columns.size();
        absent = given.nextClearBit(absent + 1)) {
      source.fillAbsent(absent, batch);
    }
  }

  private int positionOf(String key) {
    Integer known = positions.get(key);
    if (known != null) {
      return known;
    }
    int position = source.matcher().find(key);
    if (position == ColumnMatcher.NONE) {
      source.notes().extraColumn(key);
    } else {
      source.notes().filled(columns.get(position));
    }
    if (positions.size() < MAX_CACHED_KEYS) {
      positions.put(key, position);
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
      batch.set(
          position, column.isRead() ? values.get(position).convert(value, column.type()) : null);
    } catch (AnabranchException e) {
      throw column.refuse(e);
    }
  }
}
