package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.vector.Vector;

/** From a value as Parquet stores it to the value as a vector holds it. */
public enum Conversion {
  NONE,
  UNSIGNED_32,
  UNSIGNED_64,
  DAYS,
  MILLIS,
  NANOS,
  /** Impala's timestamp: nanoseconds of the day, then the Julian day. */
  INT96,
  FLOAT16,
  BIG_ENDIAN_DECIMAL;

  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  /** Throws {@link ArithmeticException} for a time that microseconds cannot hold. */
  void apply(Vector raw, Vector out) {
    long[] from = raw.longs();
    long[] to = out.longs();
    for (int i = 0; i < raw.size(); i++) {
      switch (this) {
        case NONE -> throw new IllegalStateException("Nothing to convert");
        case UNSIGNED_32 -> to[i] = from[i] & 0xFFFF_FFFFL;
        case UNSIGNED_64 -> out.setDecimal(i, 0, from[i]);
        case DAYS -> to[i] = Math.multiplyExact(from[i], Micros.PER_DAY);
        case MILLIS -> to[i] = Math.multiplyExact(from[i], 1000);
        case NANOS -> to[i] = Math.floorDiv(from[i], 1000);
        case INT96 -> to[i] = int96(raw.bytes(), raw.starts()[i]);
        case FLOAT16 -> out.doubles()[i] = float16(raw.bytes(), raw.starts()[i]);
        case BIG_ENDIAN_DECIMAL -> decimal(raw.bytes(), raw.starts()[i], raw.lengths()[i], out, i);
      }
    }
  }

  private static long int96(byte[] data, int start) {
    long julianDay = Bytes.intAt(data, start + Long.BYTES);
    long micros = Math.floorDiv(Bytes.longAt(data, start), 1000);
    if (julianDay >= 0) {
      return Math.addExact(
          Math.multiplyExact(julianDay - JULIAN_DAY_OF_1970, Micros.PER_DAY), micros);
    }
    // Spark counts microseconds from Julian day 0 in 64 bits, which overflow after the year
    // 287,000.
    // This subtraction overflows back for just those values.
    return Math.addExact(Math.multiplyExact(julianDay, Micros.PER_DAY), micros)
        - JULIAN_DAY_OF_1970 * Micros.PER_DAY;
  }

  private static double float16(byte[] data, int start) {
    int exponent = (data[start + 1] >> 2) & 0x1F;
    int fraction = (data[start + 1] & 3) << 8 | (data[start] & 0xFF);
    double magnitude =
        switch (exponent) {
          case 0 -> Math.scalb((double) fraction, -24);
          case 0x1F -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
          default -> Math.scalb(1024.0 + fraction, exponent - 25);
        };
    return data[start + 1] < 0 ? -magnitude : magnitude;
  }

  private static void decimal(byte[] data, int start, int length, Vector out, int row) {
    check(length > 0, "a decimal has no digits");
    long low = data[start];
    long high = low >> 63;
    for (int i = 1; i < length; i++) {
      check(high >> 55 == high >> 63, "a decimal has more than 128 bits");
      high = high << 8 | low >>> 56;
      low = low << 8 | (data[start + i] & 0xFF);
    }
    out.setDecimal(row, high, low);
  }
}
