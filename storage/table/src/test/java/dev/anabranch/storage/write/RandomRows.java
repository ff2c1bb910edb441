package dev.anabranch.storage.write;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** Seeded values of every type, rich in edge cases. */
public final class RandomRows {
  private static final double[] SPECIAL = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };
  private static final String[] PIECES = {
    "", "a", "b", "/", "..", "é", "까", "😀", "\0", "abcdefgh"
  };

  private final Random random;
  private final int variety;
  private final double nullShare;

  /** A column has at most {@code variety} different values. */
  public RandomRows(long seed, int variety, double nullShare) {
    this.random = new Random(seed);
    this.variety = variety;
    this.nullShare = nullShare;
  }

  public List<List<Object>> rows(List<DataType> types, int count) {
    List<List<Object>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      rows.add(types.stream().map(this::value).toList());
    }
    return rows;
  }

  private Object value(DataType type) {
    return random.nextDouble() < nullShare ? null : present(type);
  }

  private Object present(DataType type) {
    Random source = new Random(random.nextInt(variety) * 0x9E3779B97F4A7C15L);
    long micros = source.nextLong() >> (12 + source.nextInt(20));
    return switch (type.kind()) {
      case BOOLEAN -> source.nextBoolean();
      case INT -> source.nextInt() >> (1 + source.nextInt(30));
      case BIGINT -> source.nextLong() >> (1 + source.nextInt(62));
      case REAL -> (float) real(source);
      case DOUBLE -> real(source);
      case DECIMAL -> {
        BigInteger digits = new BigInteger(source.nextInt(type.precision() * 3), source);
        yield new BigDecimal(source.nextBoolean() ? digits : digits.negate(), type.scale());
      }
      case VARCHAR -> text(source);
      case VARBINARY -> bytes(source, source.nextInt(9) == 0 ? 100 : source.nextInt(10));
      case BINARY -> bytes(source, type.precision());
      case UUID -> new UUID(source.nextLong(), source.nextLong());
      case DATE -> LocalDate.ofEpochDay(source.nextInt(40_000) - 20_000);
      case TIME -> Micros.toTime(Math.floorMod(micros, Micros.PER_DAY));
      case TIMESTAMP -> Micros.toDateTime(micros);
      case TIMESTAMPTZ -> Micros.toInstant(micros);
      case STRUCT -> type.fields().stream().map(field -> value(field.type())).toList();
      case LIST -> random.ints(random.nextInt(4)).mapToObj(i -> value(type.child(0))).toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        random
            .ints(random.nextInt(3))
            .forEach(i -> map.put(present(type.child(0)), value(type.child(1))));
        yield map;
      }
      default -> throw new IllegalArgumentException(type.toString());
    };
  }

  private static double real(Random source) {
    return source.nextInt(8) == 0 ? SPECIAL[source.nextInt(SPECIAL.length)] : source.nextGaussian();
  }

  private static String text(Random source) {
    StringBuilder text = new StringBuilder();
    for (int i = source.nextInt(9) == 0 ? 90 : source.nextInt(5); i > 0; i--) {
      text.append(PIECES[source.nextInt(PIECES.length)]);
    }
    return text.toString();
  }

  private static byte[] bytes(Random source, int length) {
    byte[] bytes = new byte[length];
    source.nextBytes(bytes);
    return bytes;
  }
}
