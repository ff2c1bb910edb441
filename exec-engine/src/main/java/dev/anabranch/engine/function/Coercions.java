package dev.anabranch.engine.function;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Subtype;
import dev.anabranch.storage.type.TypeFamily;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which types convert to which: implicitly, on assignment to a column, or by {@code CAST}. */
public final class Coercions {
  static final int IMPOSSIBLE = 1 << 20;
  private static final int FROM_TEXT = 20;

  private Coercions() {}

  /** The type that holds values of both, as for {@code CASE} and {@code UNION}; null if none. */
  public static @Nullable DataType common(DataType left, DataType right) {
    TypeKind a = left.kind();
    TypeKind b = right.kind();
    if (left.equals(right) || b == TypeKind.NULL) {
      return left;
    } else if (a == TypeKind.NULL) {
      return right;
    } else if (a.isContainer() || b.isContainer()) {
      return commonNested(left, right);
    } else if (left.isEncoded() || right.isEncoded()) {
      return left.isEncoded() ? commonEncoded(left, right) : commonEncoded(right, left);
    } else if (a.isNumeric() && b.isNumeric()) {
      return commonNumber(left, right);
    } else if (a.isBinary() && b.isBinary()) {
      return DataType.VARBINARY;
    } else if (a == TypeKind.VARCHAR && b == TypeKind.VARCHAR) {
      return left.isJson() && right.isJson() ? DataType.JSONB : DataType.VARCHAR;
    } else if (a == TypeKind.INTERVAL && b == TypeKind.INTERVAL) {
      return DataType.interval(left.precision() & right.precision());
    }
    int toRight = cost(left, b);
    int toLeft = cost(right, a);
    return Math.min(toRight, toLeft) >= IMPOSSIBLE
        ? null
        : (toRight < toLeft ? right : left).unrestricted();
  }

  private static @Nullable DataType commonEncoded(DataType encoded, DataType other) {
    if (!(isText(other)
        || sameEncoding(encoded, other)
        || (encoded.form() == Subtype.Form.TIMETZ && other.kind() == TypeKind.TIME))) {
      return null;
    }
    return encoded.isBits()
        ? DataType.VARBIT
        : encoded.isAddress() ? DataType.INET : DataType.TIMETZ;
  }

  private static boolean isText(DataType type) {
    return type.isPlainText() || type.form() == Subtype.Form.CHAR;
  }

  private static boolean sameEncoding(DataType one, DataType other) {
    return one.form() == other.form()
        || (one.isBits() && other.isBits())
        || (one.isAddress() && other.isAddress());
  }

  private static boolean canAssignEncoded(DataType from, DataType to) {
    if (isText(from) || isText(to) || sameEncoding(from, to)) {
      return true;
    } else if (to.form() == Subtype.Form.TIMETZ) {
      return from.kind() == TypeKind.TIME || from.kind() == TypeKind.TIMESTAMPTZ;
    } else if (to.isBits()) {
      return from.kind().isBinary() || (from.kind() == TypeKind.BOOLEAN && to.precision() == 1);
    }
    return from.form() == Subtype.Form.TIMETZ && to.kind() == TypeKind.TIME;
  }

  private static DataType commonNumber(DataType left, DataType right) {
    if (left.kind().isFloatingPoint() || right.kind().isFloatingPoint()) {
      return DataType.DOUBLE;
    } else if (left.kind().isInteger() && right.kind().isInteger()) {
      return left.bits() > right.bits() ? left : right;
    }
    int scale = Math.max(left.scale(), right.scale());
    return decimal(Math.max(left.wholeDigits(), right.wholeDigits()), scale);
  }

  private static @Nullable DataType commonNested(DataType left, DataType right) {
    if (!sameShape(left, right)) {
      return null;
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < left.fields().size(); i++) {
      DataType part = common(left.child(i), right.child(i));
      if (part == null) {
        return null;
      }
      fields.add(new Field(left.fields().get(i).name(), part));
    }
    return new DataType(left.kind(), 0, 0, fields);
  }

  /** Whether {@code CAST} accepts the pair; single values may still fail. */
  public static boolean canCast(DataType from, DataType to) {
    TypeKind a = from.kind();
    TypeKind b = to.kind();
    if (sameShape(from, to)) {
      return IntStream.range(0, to.fields().size())
          .allMatch(i -> canCast(from.child(i), to.child(i)));
    } else if (from.isEncoded() || to.isEncoded()) {
      return canAssign(from, to)
          || (from.isBits() && b.isInteger() && to.form() == Subtype.Form.NONE)
          || (a.isInteger() && to.form() == Subtype.Form.BIT);
    }
    return canAssign(from, to)
        || b == TypeKind.VARCHAR
        || (a == TypeKind.BOOLEAN && b.isNumeric())
        || (a.isNumeric() && b == TypeKind.BOOLEAN)
        || (a == TypeKind.UUID && b.isBinary())
        || (a.isBinary() && b == TypeKind.UUID);
  }

  /** Whether a value may go into a column of another type without a written cast. */
  public static boolean canAssign(DataType from, DataType to) {
    TypeKind a = from.kind();
    TypeKind b = to.kind();
    if (a == TypeKind.NULL) {
      return true;
    } else if (from.isEncoded() || to.isEncoded()) {
      return canAssignEncoded(from, to);
    } else if (a == TypeKind.VARCHAR && b == TypeKind.LIST) {
      return canAssign(from, to.child(0));
    } else if (a == TypeKind.STRUCT && b == TypeKind.INTERVAL) {
      return from.fields().equals(to.fields());
    } else if (to.form() == Subtype.Form.ENUM && from.form() == to.form()) {
      return from.subtype().name().equals(to.subtype().name());
    } else if (a.isContainer() || b.isContainer()) {
      return sameShape(from, to)
          && IntStream.range(0, to.fields().size())
              .allMatch(i -> canAssign(from.child(i), to.child(i)));
    }
    return a == b
        || (a == TypeKind.VARCHAR && b != TypeKind.NULL)
        || (b == TypeKind.VARCHAR && !a.isBinary())
        || (a.isNumeric() && b.isNumeric())
        || (a.isBinary() && b.isBinary())
        || (a.hasDate() && b.hasDate())
        || (a == TypeKind.TIME && b == TypeKind.INTERVAL)
        || (a == TypeKind.INTERVAL && b == TypeKind.TIME)
        || (a.hasDate() && a != TypeKind.DATE && b == TypeKind.TIME);
  }

  /** Whether a cast of a number or a date keeps every value, and with them their order. */
  public static boolean isWidening(DataType from, DataType to) {
    TypeKind a = from.kind();
    TypeKind b = to.kind();
    if (a.isExact() && b == TypeKind.DECIMAL) {
      return to.scale() >= from.scale() && to.wholeDigits() >= from.wholeDigits();
    }
    boolean widerNumber =
        (a.isInteger() && b.isNumeric()) || (a.isFloatingPoint() && b.isFloatingPoint());
    boolean finerTime =
        a == b && a.family() == TypeFamily.DATETIME && to.precision() < from.precision();
    return widerNumber
        ? to.bits() > from.bits()
        : finerTime || (a == TypeKind.DATE && b == TypeKind.TIMESTAMP);
  }

  /** The cost of an implicit conversion, for overload resolution. */
  static int cost(DataType from, DataType to) {
    if (!to.isEncoded()) {
      return cost(from, to.kind());
    } else if (from.kind() == TypeKind.NULL) {
      return 1;
    }
    // Text is sooner a number or a time.
    return sameEncoding(from, to) ? 0 : isText(from) ? FROM_TEXT + 1 : IMPOSSIBLE;
  }

  static int cost(DataType from, TypeKind to) {
    if (from.isEncoded()) {
      return IMPOSSIBLE;
    } else if (from.kind() == to) {
      return 0;
    } else if (from.kind() == TypeKind.NULL) {
      return 1;
    } else if (from.kind() == TypeKind.VARCHAR) {
      return to.isContainer() ? IMPOSSIBLE : FROM_TEXT;
    } else if (from.kind() == TypeKind.DECIMAL && from.scale() == 0 && to == TypeKind.BIGINT) {
      return FROM_TEXT;
    }
    int rank = from.kind().promotions().indexOf(to);
    return rank < 0 ? IMPOSSIBLE : 2 + rank;
  }

  /** A decimal with this scale, and as many of the digits before the point as fit. */
  public static DataType decimal(int wholeDigits, int scale) {
    return DataType.decimal(
        Math.max(1, Math.min(DataType.MAX_DECIMAL_DIGITS, wholeDigits + scale)), scale);
  }

  private static boolean sameShape(DataType left, DataType right) {
    return left.kind().isContainer()
        && left.kind() == right.kind()
        && left.fields().size() == right.fields().size();
  }
}
