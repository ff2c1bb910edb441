package dev.anabranch.storage.parquet.decode;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Micros;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Decodes all values of a page at once, from any encoding that needs no dictionary. */
public final class PageDecoder {
  private final StoredType stored;
  private final Vector raw;

  public PageDecoder(StoredType stored) {
    this.stored = stored;
    this.raw = new Vector(stored.rawType());
  }

  /** A single value as statistics hold it: plain, but with no length in front. */
  public static Vector statistic(StoredType stored, DataType type, byte[] value) {
    StoredType sized =
        stored.physical() == Type.BYTE_ARRAY
            ? new StoredType(Type.FIXED_LEN_BYTE_ARRAY, value.length, stored.conversion())
            : stored;
    Bytes input = new Bytes(Arrays.copyOf(value, value.length + Bytes.SLACK), 0, value.length);
    Vector out = new Vector(type);
    new PageDecoder(sized).decode(Encoding.PLAIN, input, 1, out);
    return out;
  }

  /** {@code out} may borrow the input's bytes. */
  void decode(Encoding encoding, Bytes input, int count, Vector out) {
    out.reset(count);
    if (stored.conversion() == Conversion.NONE) {
      decodeRaw(encoding, input, out);
    } else {
      raw.reset(count);
      decodeRaw(encoding, input, raw);
      stored.conversion().apply(raw, out);
    }
    if (out.type().kind() == TypeKind.TIME) {
      for (int i = 0; i < count; i++) {
        if (out.longs()[i] < 0 || out.longs()[i] >= Micros.PER_DAY) {
          throw new ArithmeticException("Not a time of day");
        }
      }
    }
  }

  private void decodeRaw(Encoding encoding, Bytes input, Vector out) {
    Type physical = stored.physical();
    int count = out.size();
    check(suits(encoding, physical), "a page's encoding does not suit its column");
    switch (encoding) {
      case BYTE_STREAM_SPLIT ->
          PlainDecoding.all(
              stored, PlainDecoding.joinByteStreams(input, stored.width(), count), out);
      case RLE -> {
        int[] flags = new int[count];
        new HybridDecoder(input.slice(input.readInt()), 1).read(0, count, flags, 0);
        long[] values = out.longs();
        for (int i = 0; i < count; i++) {
          values[i] = flags[i] & 1;
        }
      }
      case DELTA_BINARY_PACKED -> {
        long[] values = out.longs();
        DeltaDecoding.integers(input, values, count);
        if (physical == Type.INT32) {
          for (int i = 0; i < count; i++) {
            values[i] = (int) values[i];
          }
        }
      }
      case DELTA_LENGTH_BYTE_ARRAY -> DeltaDecoding.lengthsAndBytes(input, out);
      case DELTA_BYTE_ARRAY -> {
        DeltaDecoding.prefixesAndSuffixes(input, out);
        for (int i = 0; i < count && physical == Type.FIXED_LEN_BYTE_ARRAY; i++) {
          check(out.lengths()[i] == stored.width(), "a fixed value has another length");
        }
      }
      case PLAIN -> PlainDecoding.all(stored, input, out);
      default -> throw SqlState.unexpected(encoding);
    }
  }

  private static boolean suits(Encoding encoding, Type physical) {
    return switch (encoding) {
      case PLAIN -> true;
      case BYTE_STREAM_SPLIT -> physical != Type.BOOLEAN && physical != Type.BYTE_ARRAY;
      case RLE -> physical == Type.BOOLEAN;
      case DELTA_BINARY_PACKED -> physical == Type.INT32 || physical == Type.INT64;
      case DELTA_LENGTH_BYTE_ARRAY -> physical == Type.BYTE_ARRAY;
      case DELTA_BYTE_ARRAY -> physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
      default -> false;
    };
  }

  long retainedBytes() {
    return raw.retainedBytes();
  }
}
