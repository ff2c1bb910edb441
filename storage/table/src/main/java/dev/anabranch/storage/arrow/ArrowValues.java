package dev.anabranch.storage.arrow;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.TypeKind.Layout;
import dev.anabranch.storage.vector.IntervalVectors;
import dev.anabranch.storage.vector.Vector;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;

/**
 * Copies rows of a flat vector into an empty Arrow vector of the matching {@link ArrowTypes type}.
 */
final class ArrowValues {
  private ArrowValues() {}

  static void copy(Vector source, int[] rows, int count, FieldVector target) {
    if (target instanceof BaseFixedWidthVector fixed) {
      copyFixed(source, rows, count, fixed);
    } else if (target instanceof BaseVariableWidthVector variable) {
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        if (!source.isNull(row)) {
          variable.setSafe(i, source.bytes(), source.starts()[row], source.lengths()[row]);
        }
      }
    } else if (target instanceof StructVector struct) {
      copyChildren(source, rows, count, struct);
      IntStream.range(0, count)
          .filter(i -> !source.isNull(rows[i]))
          .forEach(struct::setIndexDefined);
    } else if (target instanceof ListVector list) {
      copyRepeated(source, rows, count, list);
    } else if (!(target instanceof NullVector)) {
      throw SqlState.unexpected(target);
    }
    target.setValueCount(count);
  }

  private static void copyFixed(Vector source, int[] rows, int count, BaseFixedWidthVector target) {
    while (target.getValueCapacity() < count) {
      target.reAlloc();
    }
    ArrowBuf data = target.getDataBuffer();
    ArrowBuf validity = target.getValidityBuffer();
    int width = target.getTypeWidth();
    Layout layout = source.type().layout();
    int bits = source.type().kind().bits();
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (source.isNull(row)) {
        continue;
      }
      BitVectorHelper.setBit(validity, i);
      long at = (long) i * width;
      if (layout == Layout.STRUCT) {
        setInterval(IntervalVectors.get(source, row), data, at, width);
      } else if (layout == Layout.BYTES) {
        data.setBytes(at, source.bytes(), source.starts()[row], width);
      } else if (layout == Layout.DOUBLE && bits == Float.SIZE) {
        data.setFloat(at, (float) source.doubles()[row]);
      } else if (layout == Layout.DOUBLE) {
        data.setDouble(at, source.doubles()[row]);
      } else {
        long value = source.longs()[row];
        switch (bits) {
          case 1 -> BitVectorHelper.setValidityBit(data, i, (int) value);
          case Integer.SIZE -> data.setInt(at, (int) value);
          case Long.SIZE -> data.setLong(at, value);
          case 2 * Long.SIZE -> {
            long[] highs = source.highs();
            data.setLong(at, value);
            data.setLong(at + Long.BYTES, highs == null ? value >> 63 : highs[row]);
          }
          default -> throw SqlState.unexpected(source.type().kind());
        }
      }
    }
  }

  /** Arrow's three types of interval differ in their widths. */
  private static void setInterval(Interval value, ArrowBuf data, long at, int width) {
    try {
      if (width == Long.BYTES) {
        data.setLong(at, value.elapsed());
        return;
      }
      data.setInt(at, value.months());
      if (width > Long.BYTES) {
        data.setInt(at + Integer.BYTES, value.days());
        data.setLong(at + Long.BYTES, Math.multiplyExact(value.micros(), 1000));
      }
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OVERFLOW.error(
          e, "An interval is too long for Arrow. Cast it to VARCHAR.");
    }
  }

  private static void copyChildren(Vector source, int[] rows, int count, StructVector target) {
    for (int child = 0; child < source.childCount(); child++) {
      copy(source.child(child), rows, count, target.getChildrenFromFields().get(child));
    }
  }

  private static void copyRepeated(Vector source, int[] rows, int count, ListVector target) {
    IntStream.Builder collected = IntStream.builder();
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (!source.isNull(row)) {
        target.startNewValue(i);
        target.endValue(i, source.lengths()[row]);
        IntStream.range(source.starts()[row], source.starts()[row] + source.lengths()[row])
            .forEach(collected);
      }
    }
    int[] elements = collected.build().toArray();
    if (target instanceof MapVector) {
      StructVector entries = (StructVector) target.getDataVector();
      copyChildren(source, elements, elements.length, entries);
      IntStream.range(0, elements.length).forEach(entries::setIndexDefined);
    } else {
      copy(source.child(0), elements, elements.length, target.getDataVector());
    }
  }
}
