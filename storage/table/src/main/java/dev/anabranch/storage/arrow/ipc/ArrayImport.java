package dev.anabranch.storage.arrow.ipc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.arrow.ArrowErrors;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * Turns the arrays of one source into vectors, and keeps its dictionaries. Threads may share it
 * once those are set. It reads only the values that rows refer to, since Arrow leaves the others
 * undefined.
 */
final class ArrayImport implements AutoCloseable {
  private final String source;
  private final List<Field> fields;
  private final List<dev.anabranch.storage.type.Field> columns;
  private final MemoryBudget.Reservation reserved;

  /** The field of each dictionary's values, by its id. */
  private final Map<Long, Field> dictionaryFields = new HashMap<>();

  /** Each ends with a null, for the rows that are null. */
  private final Map<Long, Vector> dictionaries = new HashMap<>();

  ArrayImport(String source, List<Field> fields, MemoryBudget memory) {
    this.source = source;
    this.fields = fields;
    this.columns = ImportedTypes.columns(fields, source);
    this.reserved = memory.reservation("the dictionaries of Arrow data");
    fields.forEach(this::findDictionaries);
  }

  private void findDictionaries(Field field) {
    if (field.getDictionary() != null) {
      FieldType values = new FieldType(true, field.getType(), null, field.getMetadata());
      dictionaryFields.put(
          field.getDictionary().getId(), new Field(field.getName(), values, field.getChildren()));
    }
    field.getChildren().forEach(this::findDictionaries);
  }

  String source() {
    return source;
  }

  List<Field> fields() {
    return fields;
  }

  List<dev.anabranch.storage.type.Field> columns() {
    return columns;
  }

  /** The ids that some columns use, inner ones first. */
  Set<Long> dictionariesOf(Collection<Integer> wanted) {
    Set<Long> ids = new LinkedHashSet<>();
    wanted.forEach(column -> addIds(fields.get(column), ids));
    return ids;
  }

  private static void addIds(Field field, Set<Long> ids) {
    field.getChildren().forEach(child -> addIds(child, ids));
    if (field.getDictionary() != null) {
      ids.add(field.getDictionary().getId());
    }
  }

  Field dictionaryField(long id) {
    return requireNonNull(dictionaryFields.get(id));
  }

  /** With {@code isDelta}, the values go after those that the dictionary has. */
  void setDictionary(long id, ImportedArray values, boolean isDelta) {
    String name = requireNonNullElse(values.field().getName(), "");
    Vector added = new Vector(ImportedTypes.of(values.field(), name, source));
    reserved.resize(reserved.bytes() + 16L * values.length());
    int[] rows = new int[values.length() + 1];
    Arrays.setAll(rows, row -> row < values.length() ? row : -1);
    decode(values, rows, rows.length, added, name);
    // A new vector, since operators remember a dictionary by its identity.
    Vector all = new Vector(added.type());
    Vector old = dictionaries.get(id);
    if (isDelta && old != null) {
      Vectors.append(old, Vectors.allRows(old.size()), old.size() - 1, all);
    }
    Vectors.append(added, all);
    dictionaries.put(id, all);
    reserved.resize(dictionaries.values().stream().mapToLong(Vector::retainedBytes).sum());
  }

  /**
   * A record batch's rows, in batches with a vector for each column.
   *
   * @param arrays by their columns. The vectors of the other columns stay empty
   */
  BatchStream rows(Map<Integer, ImportedArray> arrays, int length, int batchRows) {
    if (length < 0 || arrays.values().stream().anyMatch(array -> array.length() != length)) {
      throw ArrowErrors.damaged(source, "a batch's columns differ in length");
    }
    Vector[] vectors =
        columns.stream().map(column -> new Vector(column.type())).toArray(Vector[]::new);
    return new BatchStream() {
      private int next;

      @Override
      public @Nullable Batch next() {
        int first = next;
        int[] rows = new int[Math.min(batchRows, length - first)];
        Arrays.setAll(rows, i -> first + i);
        next += rows.length;
        return rows.length == 0
            ? null
            : ArrowErrors.guarded(source, () -> decode(arrays, rows, vectors));
      }
    };
  }

  private Batch decode(Map<Integer, ImportedArray> arrays, int[] rows, Vector[] vectors) {
    arrays.forEach(
        (column, array) -> {
          Vector out = vectors[column];
          if (array.field().getDictionary() != null && out.type().kind() == TypeKind.VARCHAR) {
            Vector dictionary = dictionaryOf(array, out.type());
            int[] ids = ids(array, present(array, rows, rows.length), dictionary);
            System.arraycopy(ids, 0, out.setDictionary(dictionary, ids.length), 0, ids.length);
          } else {
            decode(array, rows, rows.length, out, columns.get(column).name());
          }
        });
    return new Batch(vectors, rows.length);
  }

  /** The rows, with -1 for each that is null. */
  private static int[] present(ImportedArray array, int[] rows, int count) {
    boolean hasBitmap = array.nullCount() != 0 && !array.buffers().isEmpty();
    int[] present = new int[count];
    for (int i = 0; i < count; i++) {
      int row = rows[i] < 0 ? -1 : Objects.checkIndex(rows[i], array.length());
      present[i] = row >= 0 && hasBitmap && !array.bit(0, row) ? -1 : row;
    }
    return present;
  }

  /** Makes {@code out} a flat vector of the rows. One of -1 is null. */
  private void decode(ImportedArray array, int[] wanted, int count, Vector out, String column) {
    int[] rows = present(array, wanted, count);
    ArrowType type = ImportedTypes.storage(array.field());
    out.reset(count);
    if (array.field().getDictionary() != null) {
      Vector dictionary = dictionaryOf(array, out.type());
      Vectors.copy(dictionary, ids(array, rows, dictionary), count, out, 0);
      return;
    } else if (type instanceof ArrowType.RunEndEncoded) {
      decode(array.children().get(1), runs(array.children().get(0), rows), count, out, column);
      return;
    } else if (type instanceof ArrowType.Null) {
      Arrays.fill(rows, -1);
    } else if (type instanceof ArrowType.Struct) {
      for (int child = 0; child < out.childCount(); child++) {
        decode(array.children().get(child), rows, count, out.child(child), column);
      }
    } else if (out.type().layout() == TypeKind.Layout.REPEATED) {
      decodeElements(array, elements(array, type, rows, out), out, column);
    } else {
      new ScalarImport(array, rows, out, column, source).convert();
    }
    for (int i = 0; i < count; i++) {
      if (rows[i] < 0) {
        out.setNull(i);
      }
    }
  }

  /** A stream need not send the dictionary of a column that has only nulls so far. */
  private Vector dictionaryOf(ImportedArray array, DataType type) {
    Vector dictionary = dictionaries.get(array.field().getDictionary().getId());
    if (dictionary != null && !dictionary.type().equals(type)) {
      throw ArrowErrors.damaged(source, "columns of different types share a dictionary");
    }
    return dictionary == null ? Values.single(type, null) : dictionary;
  }

  private static int[] ids(ImportedArray array, int[] rows, Vector dictionary) {
    DictionaryEncoding encoding = array.field().getDictionary();
    int nullId = dictionary.size() - 1;
    int[] ids = new int[rows.length];
    for (int i = 0; i < ids.length; i++) {
      ids[i] =
          rows[i] < 0
              ? nullId
              : (int) Objects.checkIndex(array.integer(rows[i], encoding.getIndexType()), nullId);
    }
    return ids;
  }

  /** For each row, the first run that ends after it. */
  private static int[] runs(ImportedArray ends, int[] rows) {
    ArrowType.Int type = (ArrowType.Int) ends.field().getType();
    int[] runs = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      int low = 0;
      for (int high = ends.length(); low < high; ) {
        int middle = (low + high) >>> 1;
        if (ends.integer(middle, type) > rows[i]) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      runs[i] = rows[i] < 0 ? -1 : low;
    }
    return runs;
  }

  /** Sets the slices of {@code out}, and returns the rows of the child that they are to hold. */
  private static int[] elements(ImportedArray array, ArrowType type, int[] rows, Vector out) {
    boolean large = type instanceof ArrowType.LargeList || type instanceof ArrowType.LargeListView;
    boolean view = type instanceof ArrowType.ListView || type instanceof ArrowType.LargeListView;
    int width = large ? Long.BYTES : Integer.BYTES;
    int[] firsts = new int[rows.length];
    int[] lengths = out.lengths();
    int total = 0;
    for (int i = 0; i < rows.length; i++) {
      int row = rows[i];
      if (row < 0) {
        lengths[i] = 0;
      } else if (type instanceof ArrowType.FixedSizeList fixed) {
        lengths[i] = fixed.getListSize();
        firsts[i] = Math.multiplyExact(row, lengths[i]);
      } else {
        firsts[i] = array.position(1, row, width);
        lengths[i] =
            view ? array.position(2, row, width) : array.position(1, row + 1, width) - firsts[i];
      }
      Objects.checkFromIndexSize(firsts[i], lengths[i], array.children().get(0).length());
      out.starts()[i] = total;
      total = Math.addExact(total, lengths[i]);
    }
    int[] elements = new int[MemoryBudget.arrayLength((long) Integer.BYTES * total, total)];
    for (int i = 0, taken = 0; i < rows.length; i++) {
      for (int element = 0; element < lengths[i]; element++) {
        elements[taken++] = firsts[i] + element;
      }
    }
    return elements;
  }

  private void decodeElements(ImportedArray array, int[] elements, Vector out, String column) {
    boolean map = out.type().kind() == TypeKind.MAP;
    List<ImportedArray> parts = map ? array.children().get(0).children() : array.children();
    for (int child = 0; child < out.childCount(); child++) {
      decode(parts.get(child), elements, elements.length, out.child(child), column);
    }
    if (map && IntStream.range(0, elements.length).anyMatch(out.child(0)::isNull)) {
      throw SqlState.NULL_NOT_ALLOWED.error(
          "The column %s of %s has a map with a null key.", column, source);
    }
  }

  @Override
  public void close() {
    reserved.close();
  }
}
