package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.parquet.decode.PageValues;
import dev.anabranch.storage.parquet.decode.Selection;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;

/**
 * Reads a column that is not nested. Strings stay dictionary-encoded for as long as the pages are,
 * and point into the page without a copy when one page has all the rows.
 */
final class FlatColumnReader implements ColumnReader {
  private final PageCursor page;
  private final PageValues values;
  private final Selection selection = new Selection();
  private final Vector out;
  private final boolean bytes;

  FlatColumnReader(PageCursor page, DataType type) {
    this.page = page;
    this.values = page.values();
    this.out = new Vector(type);
    this.bytes = type.layout() == Layout.BYTES;
  }

  @Override
  public Vector read(int base, int[] rows, int count) {
    boolean asIds = false;
    for (int done = 0; done < count; ) {
      check(page.seek(base + rows[done]), "a column chunk ends too early");
      int shift = (int) (base - page.firstEntry());
      int end = endInPage(rows, done, count, page.entries() - shift);
      select(rows, done, end, shift);
      if (done == 0) {
        asIds = bytes && values.usesDictionary();
        if (asIds) {
          out.setDictionary(values.dictionary(), count);
        } else {
          out.reset(count);
        }
      } else if (asIds && !values.usesDictionary()) {
        asIds = false;
        Vector dictionary = out.values();
        out.reset(count);
        Vectors.copy(dictionary, out.ids(), done, out, 0);
      }
      if (asIds) {
        readIds(rows, done, end, shift);
      } else {
        readValues(rows, done, end, shift);
      }
      done = end;
    }
    return out;
  }

  private static int endInPage(int[] rows, int from, int count, int limit) {
    if (rows[count - 1] < limit) {
      return count;
    }
    int found = Arrays.binarySearch(rows, from, count, limit);
    return found < 0 ? -found - 1 : found;
  }

  private void select(int[] rows, int from, int to, int shift) {
    int count = to - from;
    if (page.hasNulls()) {
      int[] valueIndexes = page.valueIndexes();
      int[] indexes = selection.setIndexes(count);
      for (int i = 0; i < count; i++) {
        indexes[i] = valueIndexes[rows[from + i] + shift];
      }
    } else {
      selection.setRows(rows, from, to, shift);
    }
  }

  private void readIds(int[] rows, int from, int to, int shift) {
    values.readIds(selection, out.ids(), from);
    if (page.hasNulls()) {
      int nullId = values.dictionary().size();
      int[] ids = out.setDictionary(values.dictionaryWithNull(), out.size());
      int[] levels = page.definitions();
      for (int i = from; i < to; i++) {
        ids[i] = levels[rows[i] + shift] == 0 ? nullId : ids[i];
      }
    }
  }

  private void readValues(int[] rows, int from, int to, int shift) {
    if (page.valueCount() == 0) {
      for (int i = from; i < to; i++) {
        out.setNull(i);
      }
      return;
    }
    if (bytes && to - from == out.size()) {
      values.borrow(selection, out);
    } else {
      values.copy(selection, out, from);
    }
    if (page.hasNulls()) {
      boolean[] nulls = out.writableNulls();
      int[] levels = page.definitions();
      for (int i = from; i < to; i++) {
        nulls[i] = levels[rows[i] + shift] == 0;
      }
    }
  }
}
