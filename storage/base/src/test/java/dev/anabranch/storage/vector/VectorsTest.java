package dev.anabranch.storage.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Moves random rows between re-used vectors, beside plain lists that do the same. */
class VectorsTest {
  private final Random random = new Random(1);

  static List<DataType> types() {
    DataType decimal = DataType.decimal(38, 2);
    DataType struct =
        DataType.struct(
            List.of(new Field("a", decimal), new Field("b", DataType.list(DataType.VARCHAR))));
    return List.of(
        DataType.BIGINT,
        DataType.DOUBLE,
        DataType.VARCHAR,
        decimal,
        struct,
        DataType.list(struct),
        DataType.map(DataType.VARCHAR, decimal));
  }

  @ParameterizedTest
  @MethodSource("types")
  void gatheringAndAppendingKeepEveryValueInEveryEncoding(DataType type) {
    Vector source = new Vector(type);
    Vector gathered = new Vector(type);
    Vector kept = new Vector(type);
    List<Object> expectedKept = new ArrayList<>();
    for (int round = 0; round < 200; round++) {
      List<Object> values = fill(source);
      int[] rows = random.ints(random.nextInt(12), 0, values.size()).toArray();
      List<Object> picked = IntStream.of(rows).mapToObj(values::get).toList();

      Vectors.gather(source, rows, rows.length, gathered);
      assertThat(read(gathered)).isEqualTo(picked);
      assertThat(read(gathered.flat())).isEqualTo(picked);

      Vectors.append(source, rows, rows.length, kept);
      expectedKept.addAll(picked);
    }
    assertThat(read(kept)).isEqualTo(expectedKept);
  }

  private List<Object> fill(Vector vector) {
    int size = 1 + random.nextInt(9);
    Vector.Encoding encoding = Vector.Encoding.values()[random.nextInt(3)];
    Vector flat = encoding == Vector.Encoding.FLAT ? vector : new Vector(vector.type());
    List<Object> values = IntStream.range(0, size).mapToObj(i -> value(vector.type())).toList();
    flat.reset(0);
    values.forEach(value -> Values.add(flat, value));
    if (encoding == Vector.Encoding.CONSTANT) {
      vector.setConstant(flat, size);
      return Collections.nCopies(size, values.get(0));
    } else if (encoding == Vector.Encoding.DICTIONARY) {
      int[] ids = random.ints(size, 0, size).toArray();
      System.arraycopy(ids, 0, vector.setDictionary(flat, size), 0, size);
      return IntStream.of(ids).mapToObj(values::get).toList();
    }
    return values;
  }

  private Object value(DataType type) {
    if (random.nextInt(8) == 0) {
      return null;
    }
    return switch (type.kind()) {
      case BIGINT -> random.nextLong();
      case DOUBLE -> random.nextDouble();
      case VARCHAR -> "é까".repeat(random.nextInt(4));
      case DECIMAL ->
          new BigDecimal(
              new BigInteger(random.nextInt(8) == 0 ? 120 : 40, random)
                  .subtract(BigInteger.ONE.shiftLeft(39)),
              2);
      case STRUCT -> type.fields().stream().map(field -> value(field.type())).toList();
      case LIST ->
          IntStream.range(0, random.nextInt(3)).mapToObj(i -> value(type.child(0))).toList();
      default -> Collections.singletonMap("key", value(type.child(1)));
    };
  }

  private static List<Object> read(Vector vector) {
    return IntStream.range(0, vector.size()).mapToObj(row -> Values.get(vector, row)).toList();
  }
}
