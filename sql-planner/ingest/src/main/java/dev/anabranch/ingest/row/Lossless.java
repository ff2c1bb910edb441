package dev.anabranch.ingest.row;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses text as an inferred type, and fails if that would change the value. Inference and the
 * later read share this test, so values outside the sample are treated like those inside it.
 */
public final class Lossless {
  /** Text that parses as a number but is probably an identifier, such as 007, +4930123 and 12E3. */
  private static final Pattern CODE = Pattern.compile("-?0\\d.*|\\+\\d+|-?\\d+[eE]\\d+|.* .*");

  private static final Pattern NOT_FINITE = Pattern.compile("NaN|nan|[-+]?(Infinity|[Ii]nf)");
  private static final int EXACT_DOUBLE_DIGITS = 15;

  private Lossless() {}

  /** The value, which is null for a blank text. */
  public static @Nullable Object parse(String text, DataType type, TextValues texts) {
    Object value = texts.parse(text, type);
    if (value != null
        && type.kind() != TypeKind.VARCHAR
        && !keeps(TextValues.bare(text), value, type, texts)) {
      throw changed(text, type);
    }
    return value;
  }

  private static boolean keeps(String text, Object value, DataType type, TextValues texts) {
    return switch (type.kind().family()) {
      case INTEGER, DECIMAL, FLOATING_POINT ->
          (value instanceof Double real && !Double.isFinite(real))
              ? NOT_FINITE.matcher(text).matches()
              : !CODE.matcher(text).matches()
                  && keeps(
                      texts.exact(text, type), value, text.contains("e") || text.contains("E"));
      case BOOLEAN -> text.equalsIgnoreCase(value.toString());
      case DATETIME ->
          type.kind() == TypeKind.DATE
              ? !text.contains(":")
              : !TimeText.hasNanoseconds(text)
                  && !(type.kind() == TypeKind.TIMESTAMP && texts.hasZone(text));
      case NULL, TEXT, BINARY, UUID, INTERVAL, NESTED -> !TimeText.hasNanoseconds(text);
    };
  }

  /**
   * Whether {@code value} represents {@code number} exactly. A floating-point value does if it
   * prints as that number or, for {@code scientific} notation, rounds to it.
   */
  static boolean keeps(BigDecimal number, Object value, boolean scientific) {
    if (!(value instanceof Double || value instanceof Float)) {
      return number.compareTo(new BigDecimal(value.toString())) == 0;
    }
    double real = ((Number) value).doubleValue();
    if (value instanceof Double
        && number.precision() <= EXACT_DOUBLE_DIGITS
        && Math.abs(real) >= Double.MIN_NORMAL) {
      return true;
    }
    // Until Java 19, toString gives some numbers a digit more than they need.
    return number.compareTo(new BigDecimal(shortest((Number) value))) == 0
        || number.compareTo(new BigDecimal(value.toString())) == 0
        || (scientific
            && number.compareTo(new BigDecimal(real).round(new MathContext(number.precision())))
                == 0);
  }

  private static String shortest(Number real) {
    return real instanceof Float single
        ? NumberOutput.toString(single, true)
        : NumberOutput.toString(real.doubleValue(), true);
  }

  /**
   * Whether converting the text {@code number} to {@code value} lost digits. NaN and the infinities
   * lose none.
   */
  static boolean rounds(String number, Object value) {
    boolean floating = value instanceof Double || value instanceof Float;
    if (floating
        && (!Double.isFinite(((Number) value).doubleValue())
            || number.equals(shortest((Number) value)))) {
      return false;
    }
    return !keeps(new BigDecimal(number.strip()), value, true);
  }

  public static boolean isDouble(BigDecimal number) {
    double real = number.doubleValue();
    return Double.isFinite(real) && keeps(number, real, false);
  }

  /** Whether the text is NaN or an infinity, which JSON can only write as a string. */
  public static boolean isNotFinite(String text) {
    return text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity");
  }

  static AnabranchException changed(String text, DataType type) {
    return SqlState.BAD_VALUE.error(
        "'%s' would not stay as it is in the type %s.", Failures.shorten(text), type);
  }
}
