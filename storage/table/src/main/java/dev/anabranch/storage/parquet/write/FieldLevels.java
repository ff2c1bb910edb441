package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Dremel record shredding: a field's repetition and definition levels, computed one nesting step at
 * a time. The repetition level says in which list an entry continues, or 0 for a new row. The
 * definition level says how many optional or repeated steps of its path are present. For a nullable
 * list of nullable integers:
 *
 * <pre>
 *  row          [1, null]    []    null    [2]
 *  repetition    0  1        0     0        0
 *  definition    3  2        1     0        3
 * </pre>
 *
 * @param depth the definition level of an entry that has a value at this field
 * @param definitions absent while every entry is at {@code depth}
 * @param repetitions absent outside lists and maps
 * @param rows the vector's row for each entry that has a value; absent while that is every row
 */
record FieldLevels(
    int entries,
    int depth,
    int nesting,
    int @Nullable [] definitions,
    int @Nullable [] repetitions,
    int @Nullable [] rows,
    int values) {

  static FieldLevels ofRows(int count) {
    return new FieldLevels(count, 0, 0, null, null, null, count);
  }

  /** Descends into a field. Entries that are null here keep their definition level from now on. */
  FieldLevels enter(NestedField field, Vector vector) {
    boolean[] nulls = vector.nulls();
    int inner = depth + (field.isOptional() ? 1 : 0);
    if (nulls == null && definitions == null) {
      return new FieldLevels(entries, inner, nesting, null, repetitions, rows, values);
    }
    int[] newDefinitions = new int[entries];
    int[] newRows = new int[values];
    int kept = 0;
    for (int entry = 0, value = 0; entry < entries; entry++) {
      int definition = definition(entry);
      if (definition == depth) {
        int row = row(value++);
        if (nulls == null || !nulls[row]) {
          definition = inner;
          newRows[kept++] = row;
        }
      }
      newDefinitions[entry] = definition;
    }
    if (kept < values && field.isRequired()) {
      throw SqlState.NULL_VIOLATION.error("'%s' cannot be null: it is NOT NULL.", field.name());
    }
    return new FieldLevels(entries, inner, nesting, newDefinitions, repetitions, newRows, kept);
  }

  /** Steps from lists or maps to their elements. An empty one keeps an entry with no value. */
  FieldLevels expand(Vector vector) {
    int[] starts = vector.starts();
    int[] lengths = vector.lengths();
    int elements = 0;
    for (int value = 0; value < values; value++) {
      elements = Math.addExact(elements, lengths[row(value)]);
    }
    int[] newDefinitions = new int[Math.addExact(entries, elements)];
    int[] newRepetitions = new int[newDefinitions.length];
    int[] newRows = new int[elements];
    Arrays.fill(newRepetitions, nesting + 1);
    int written = 0;
    for (int entry = 0, value = 0, element = 0; entry < entries; entry++) {
      newRepetitions[written] = repetitions == null ? 0 : repetitions[entry];
      int row = definition(entry) == depth ? row(value++) : -1;
      if (row < 0 || lengths[row] == 0) {
        newDefinitions[written++] = definition(entry);
        continue;
      }
      for (int i = 0; i < lengths[row]; i++) {
        newDefinitions[written++] = depth + 1;
        newRows[element++] = starts[row] + i;
      }
    }
    return new FieldLevels(
        written, depth + 1, nesting + 1, newDefinitions, newRepetitions, newRows, elements);
  }

  /** The first entry at or after {@code entry} that starts a row, or the end. */
  int rowStart(int entry) {
    int start = Math.min(entry, entries);
    while (repetitions != null && start < entries && repetitions[start] != 0) {
      start++;
    }
    return start;
  }

  int countRows(int from, int to) {
    return count(repetitions, 0, from, to);
  }

  int countValues(int from, int to) {
    return count(definitions, depth, from, to);
  }

  private static int count(int @Nullable [] levels, int wanted, int from, int to) {
    if (levels == null) {
      return to - from;
    }
    int count = 0;
    for (int entry = from; entry < to; entry++) {
      count += levels[entry] == wanted ? 1 : 0;
    }
    return count;
  }

  /** Writes the levels of a version 1 data page. */
  void write(int from, int to, ByteSink out) {
    write(repetitions, nesting, from, to, out);
    write(definitions, depth, from, to, out);
  }

  private static void write(int @Nullable [] levels, int max, int from, int to, ByteSink out) {
    if (max == 0) {
      return;
    }
    int start = out.extend(Integer.BYTES);
    if (levels == null) {
      HybridEncoder.repeat(max, to - from, HybridEncoder.bitWidth(max), out);
    } else {
      HybridEncoder.encode(levels, from, to, HybridEncoder.bitWidth(max), out);
    }
    ByteSink.INTS.set(out.array(), start, out.size() - start - Integer.BYTES);
  }

  private int definition(int entry) {
    return definitions == null ? depth : definitions[entry];
  }

  private int row(int value) {
    return rows == null ? value : rows[value];
  }
}
