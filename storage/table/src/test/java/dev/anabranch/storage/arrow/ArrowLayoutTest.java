package dev.anabranch.storage.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.arrow.array.ArrayEncoder;
import dev.anabranch.storage.arrow.array.ArrowArray;
import dev.anabranch.storage.arrow.array.ArrowMemory;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Arrow's own vectors take the buffers of the arrays that the cache holds, as they are. */
class ArrowLayoutTest {
  private static List<Object> readByArrow(ArrowArray array, ArrowType type) {
    try (BufferAllocator allocator = ArrowMemory.newAllocator();
        FieldVector vector = Field.nullable("v", type).createVector(allocator)) {
      vector.loadFieldBuffers(
          new ArrowFieldNode(array.length(), array.nullCount()), array.buffers());
      vector.validateFull();
      return IntStream.range(0, array.length())
          .<Object>mapToObj(row -> String.valueOf(vector.getObject(row)))
          .toList();
    }
  }

  private static Vector vector(DataType type, Object... values) {
    return Batch.of(List.of(type), Arrays.stream(values).map(Collections::singletonList).toList())
        .column(0);
  }

  @ParameterizedTest
  @CsvSource({"127, 8", "-128, 8", "128, 16", "-32768, 16", "32768, 32", "-2147483649, 64"})
  void anIntegerTakesTheNarrowestTypeThatHoldsIt(long value, int bits) {
    try (ArrowArray array = ArrayEncoder.compact(vector(DataType.BIGINT, value, null, 1L))) {
      assertThat(array.bits()).isEqualTo(bits);
      assertThat(ArrayEncoder.isPlain(array, DataType.BIGINT)).isEqualTo(bits == 64);
      assertThat(readByArrow(array, new ArrowType.Int(bits, true)))
          .containsExactly("" + value, "null", "1");
    }
  }

  @Test
  void aDictionaryStaysOne() {
    Vector birds = new Vector(DataType.VARCHAR);
    System.arraycopy(
        new int[] {1, 0, 2, 1},
        0,
        birds.setDictionary(vector(DataType.VARCHAR, "heron", "ibis", null), 4),
        0,
        4);
    try (ArrowArray array = ArrayEncoder.compact(birds)) {
      assertThat(readByArrow(array, new ArrowType.Int(8, true)))
          .containsExactly("1", "0", "2", "1");
      assertThat(readByArrow(array.dictionary(), ArrowType.Utf8.INSTANCE))
          .containsExactly("heron", "ibis", "null");
    }
  }
}
