package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;
import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * The non-null values of a column's current page, by index. Plain numbers and dictionary ids are
 * read straight from the page, and only where asked; everything else is decoded when it is loaded.
 */
public final class PageValues {
  /** Unpacking a whole span beats picking from it while at least one value in this many is read. */
  private static final int DENSE_SPAN = 3;

  private final StoredType stored;
  private final DataType type;
  private final PageDecoder decoder;
  private final Vector decoded;
  private Vector dictionary;
  private boolean hasDictionary;

  /** A dictionary of longs with no spare room, so that Java's bounds check validates each id. */
  private long @Nullable [] numbers;

  private @Nullable Vector dictionaryWithNull;
  private @Nullable HybridDecoder ids;
  private @Nullable Bytes plainNumbers;
  private int[] idBuffer = {};
  private int[] span = {};

  public PageValues(StoredType stored, DataType type) {
    this.stored = stored;
    this.type = type;
    this.decoder = new PageDecoder(stored);
    this.decoded = new Vector(type);
    this.dictionary = new Vector(type);
  }

  public void startChunk() {
    hasDictionary = false;
    dictionaryWithNull = null;
  }

  public void loadDictionary(Bytes input, int count) {
    check(!hasDictionary, "a column chunk has two dictionaries");
    check(count >= 0 && count <= 8L * input.remaining(), "a dictionary miscounts its values");
    if (type.layout() == Layout.BYTES) {
      // Copy the bytes: operators cache dictionaries by identity, so their buffers cannot be
      // reused.
      int length = input.remaining();
      byte[] own =
          Arrays.copyOfRange(
              input.array(), input.position(), input.position() + length + Bytes.SLACK);
      input = new Bytes(own, 0, length);
      dictionary = new Vector(type);
    }
    decoder.decode(Encoding.PLAIN, input, count, dictionary);
    hasDictionary = true;
    boolean narrow = type.layout() == Layout.LONG && dictionary.highs() == null;
    numbers = narrow ? Arrays.copyOf(dictionary.longs(), count) : null;
  }

  public void load(Encoding encoding, Bytes input, int count) {
    ids = null;
    plainNumbers = null;
    if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
      if (count > 0) {
        check(hasDictionary, "a dictionary is missing");
        ids = new HybridDecoder(input, input.readByte());
      }
    } else if (encoding == Encoding.PLAIN
        && stored.isNumber()
        && stored.conversion() == Conversion.NONE
        && type.kind() != TypeKind.TIME) {
      plainNumbers = input.slice((long) count * stored.width());
    } else if (count > 0) {
      decoder.decode(encoding, input, count, decoded);
    }
  }

  public boolean usesDictionary() {
    return ids != null;
  }

  public Vector dictionary() {
    return dictionary;
  }

  /** The dictionary of a column of bytes with one more entry at its end, which is null. */
  public Vector dictionaryWithNull() {
    if (dictionaryWithNull == null) {
      int size = dictionary.size();
      dictionaryWithNull = new Vector(type);
      dictionaryWithNull.reset(size + 1);
      dictionaryWithNull.borrowBytes(dictionary.bytes());
      System.arraycopy(dictionary.starts(), 0, dictionaryWithNull.starts(), 0, size);
      System.arraycopy(dictionary.lengths(), 0, dictionaryWithNull.lengths(), 0, size);
      dictionaryWithNull.setNull(size);
    }
    return dictionaryWithNull;
  }

  /** Copies values over the rows of a flat vector from {@code offset} on. */
  public void copy(Selection selection, Vector out, int offset) {
    int count = selection.count();
    if (ids != null && numbers != null && out.highs() == null) {
      lookUpNumbers(selection, numbers, out.longs(), offset);
    } else if (ids != null) {
      readIds(selection, idBuffer(count), 0);
      Vectors.copy(dictionary, idBuffer, count, out, offset);
    } else if (plainNumbers == null) {
      copyDecoded(selection, out, offset);
    } else if (selection.isRange()) {
      int start = plainNumbers.position() + selection.first() * stored.width();
      PlainDecoding.numbers(stored.physical(), plainNumbers.array(), start, count, out, offset);
    } else {
      PlainDecoding.pickNumbers(
          stored.physical(),
          plainNumbers.array(),
          plainNumbers.position(),
          selection.indexes(),
          count,
          out,
          offset);
    }
  }

  private void copyDecoded(Selection selection, Vector out, int offset) {
    if (selection.isRange()
        && type.layout() == Layout.LONG
        && decoded.highs() == null
        && out.highs() == null) {
      System.arraycopy(decoded.longs(), selection.first(), out.longs(), offset, selection.count());
    } else {
      Vectors.copy(decoded, selection.indexes(), selection.count(), out, offset);
    }
  }

  /** Makes {@code out} slices of a page of bytes that uses no dictionary. */
  public void borrow(Selection selection, Vector out) {
    Vectors.gather(decoded, selection.indexes(), selection.count(), out);
  }

  public void readIds(Selection selection, int[] out, int offset) {
    if (isScattered(selection)) {
      selection.pick(readSpan(selection), out, offset);
    } else {
      readJustThese(selection, out, offset);
    }
    checkIds(out, offset, selection.count());
  }

  private void lookUpNumbers(Selection selection, long[] dictionary, long[] out, int offset) {
    if (isScattered(selection)) {
      selection.lookUp(readSpan(selection), dictionary, out, offset);
      return;
    }
    int count = selection.count();
    int[] picked = idBuffer(count);
    readJustThese(selection, picked, 0);
    for (int i = 0; i < count; i++) {
      out[offset + i] = dictionary[picked[i]];
    }
  }

  /** Whether the selection has gaps, but few enough that unpacking its whole span is faster. */
  private static boolean isScattered(Selection selection) {
    return !selection.isRange() && selection.span() / DENSE_SPAN <= selection.count();
  }

  private int[] readSpan(Selection selection) {
    int length = selection.span();
    span = span.length < length ? new int[2 * length] : span;
    requireNonNull(ids).read(selection.first(), length, span, 0);
    return span;
  }

  private void readJustThese(Selection selection, int[] out, int offset) {
    if (selection.isRange()) {
      requireNonNull(ids).read(selection.first(), selection.count(), out, offset);
    } else {
      requireNonNull(ids).pick(selection.indexes(), selection.count(), out, offset);
    }
  }

  private int[] idBuffer(int count) {
    idBuffer = idBuffer.length < count ? new int[2 * count] : idBuffer;
    return idBuffer;
  }

  /** Branch-free, so that the JIT vectorizes it. */
  private void checkIds(int[] values, int offset, int count) {
    int last = dictionary.size() - 1;
    int signs = 0;
    for (int i = offset; i < offset + count; i++) {
      signs |= values[i] | (last - values[i]);
    }
    check(signs >= 0, "an id is outside its dictionary");
  }

  public long retainedBytes() {
    return decoder.retainedBytes() + decoded.retainedBytes() + dictionary.retainedBytes();
  }
}
