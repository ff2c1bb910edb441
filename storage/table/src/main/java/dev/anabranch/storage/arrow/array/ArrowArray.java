package dev.anabranch.storage.arrow.array;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/**
 * One column in Arrow's columnar format, with the parts that the C data interface gives an array.
 * It never changes. Its buffers are counted, and freed when their last holder closes it.
 *
 * @param bits the width of a number or of a dictionary's index; otherwise 0
 * @param buffers in the format's order. The validity bitmap comes first, and is empty if no row is
 *     null
 */
public record ArrowArray(
    int length,
    int nullCount,
    int bits,
    List<ArrowBuf> buffers,
    List<ArrowArray> children,
    @Nullable ArrowArray dictionary)
    implements AutoCloseable {

  public ArrowBuf validity() {
    return buffers.get(0);
  }

  /** The numbers, indices, offsets or fixed-width values. */
  public ArrowBuf values() {
    return buffers.get(1);
  }

  /** The bytes that the offsets of a variable-width array point into. */
  public ArrowBuf data() {
    return buffers.get(2);
  }

  public long bytes() {
    return allBuffers().stream().mapToLong(ArrowBuf::capacity).sum();
  }

  /** Its own and those of its parts. */
  public List<ArrowBuf> allBuffers() {
    List<ArrowBuf> all = new ArrayList<>(buffers);
    children.forEach(child -> all.addAll(child.allBuffers()));
    if (dictionary != null) {
      all.addAll(dictionary.allBuffers());
    }
    return all;
  }

  /** Adds a holder, who must close it too. */
  public ArrowArray retain() {
    allBuffers().forEach(buffer -> buffer.getReferenceManager().retain());
    return this;
  }

  @Override
  public void close() {
    allBuffers().forEach(ArrowBuf::close);
  }
}
