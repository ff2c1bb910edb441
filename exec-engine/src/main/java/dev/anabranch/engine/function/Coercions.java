package dev.anabranch.engine.function;

import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which types convert to which: by themselves, on the way into a column, or when asked to. */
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
    } else if (a.isNested() || b.isNested()) {
      return commonNested(left, right);
    } else if (a.isNumeric() && b.isNumeric()) {
      return commonNumber(left, right);
    } else if (isBinary(a) && isBinary(b)) {
      return DataType.VARBINARY;
    } else if (a == b) {
      return DataType.VARCHAR;
    }
    int toRight = cost(left, b);
    int toLeft = cost(right, a);
    return Math.min(toRight, toLeft) >= IMPOSSIBLE ? null : toRight < toLeft ? right : left;
  }

  private static DataType commonNumber(DataType left, DataType right) {
    if (left.kind().isFloatingPoint() || right.kind().isFloatingPoint()) {
      return DataType.DOUBLE;
    } else if (left.kind().isInteger() && right.kind().isInteger()) {
      return DataType.BIGINT;
    }
    int scale = Math.max(left.scale(), right.scale());
    return decimal(Math.max(wholeDigits(left), wholeDigits(right)), scale);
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
    }
    return canAssign(from, to)
        || b == TypeKind.VARCHAR
        || (a == TypeKind.BOOLEAN && b.isNumeric())
        || (a.isNumeric() && b == TypeKind.BOOLEAN)
        || (a == TypeKind.UUID && isBinary(b))
        || (isBinary(a) && b == TypeKind.UUID);
  }

  /** Whether a value may go into a column of another type without a written cast. */
  public static boolean canAssign(DataType from, DataType to) {
    TypeKind a = from.kind();
    TypeKind b = to.kind();
    if (a == TypeKind.NULL) {
      return true;
    } else if (a == TypeKind.VARCHAR && b == TypeKind.LIST) {
      return canAssign(from, to.child(0));
    } else if (a.isNested() || b.isNested()) {
      return sameShape(from, to)
          && IntStream.range(0, to.fields().size())
              .allMatch(i -> canAssign(from.child(i), to.child(i)));
    }
    return a == b
        || (a == TypeKind.VARCHAR && b != TypeKind.NULL)
        || (b == TypeKind.VARCHAR && !isBinary(a))
        || (a.isNumeric() && b.isNumeric())
        || (isBinary(a) && isBinary(b))
        || (hasDate(a) && hasDate(b))
        || (hasDate(a) && a != TypeKind.DATE && b == TypeKind.TIME);
  }

  /** How unwelcome an unwritten conversion is, for choosing among overloads. */
  static int cost(DataType from, TypeKind to) {
    if (from.kind() == to) {
      return 0;
    }
    return switch (from.kind()) {
      case NULL -> 1;
      case INT -> rank(to, TypeKind.BIGINT, TypeKind.DECIMAL, TypeKind.DOUBLE);
      case BIGINT -> rank(to, TypeKind.DECIMAL, TypeKind.DOUBLE);
      case DECIMAL ->
          to == TypeKind.BIGINT && from.scale() == 0 ? FROM_TEXT : rank(to, TypeKind.DOUBLE);
      case REAL -> rank(to, TypeKind.DOUBLE);
      case DATE -> rank(to, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);
      case TIMESTAMP -> rank(to, TypeKind.TIMESTAMPTZ);
      case BINARY -> rank(to, TypeKind.VARBINARY);
      case VARCHAR -> to.isNested() ? IMPOSSIBLE : FROM_TEXT;
      default -> IMPOSSIBLE;
    };
  }

  private static int rank(TypeKind wanted, TypeKind... preferred) {
    int index = Arrays.asList(preferred).indexOf(wanted);
    return index < 0 ? IMPOSSIBLE : 2 + index;
  }

  /** The digits before the point that an integer or decimal type can hold. */
  public static int wholeDigits(DataType type) {
    return switch (type.kind()) {
      case INT -> 10;
      case BIGINT -> 19;
      default -> type.precision() - type.scale();
    };
  }

  /** A decimal with this scale, and as many of the digits before the point as fit. */
  public static DataType decimal(int wholeDigits, int scale) {
    return DataType.decimal(
        Math.max(1, Math.min(DataType.MAX_DECIMAL_DIGITS, wholeDigits + scale)), scale);
  }

  private static boolean sameShape(DataType left, DataType right) {
    return left.kind().isNested()
        && left.kind() == right.kind()
        && left.fields().size() == right.fields().size();
  }

  private static boolean isBinary(TypeKind kind) {
    return kind == TypeKind.BINARY || kind == TypeKind.VARBINARY;
  }

  private static boolean hasDate(TypeKind kind) {
    return kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMPTZ;
  }
}
