package dev.anabranch.planner.load.read;

import dev.anabranch.planner.load.row.Lossless;
import dev.anabranch.planner.load.row.TextValues;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The first type that holds every value of a column so far, each unchanged. */
final class ScalarGuess {
  private static final List<TypeKind> CANDIDATES =
      List.of(
          TypeKind.BOOLEAN,
          TypeKind.BIGINT,
          TypeKind.DOUBLE,
          TypeKind.DECIMAL,
          TypeKind.DATE,
          TypeKind.TIMESTAMP,
          TypeKind.TIMESTAMPTZ,
          TypeKind.TIME);
  private static final List<TypeKind> DATED =
      List.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ);
  private static final int DIGITS = DataType.MAX_DECIMAL_DIGITS;

  private final List<TypeKind> possible = new ArrayList<>(CANDIDATES);
  private boolean values;
  private boolean fractions;
  private boolean bareValues;
  private boolean quotedBlanks;
  private long wholeDigits;
  private long scale;

  /** More places than this would change the spelling of a quoted number. */
  private int quotedScale = DIGITS;

  /** With {@code quoted}, the file marks it as text. */
  void add(String text, boolean quoted, TextValues texts) {
    String bare = TextValues.bare(text);
    if (texts.isNullText(text) || texts.isNullText(bare)) {
      return;
    } else if (bare.isEmpty()) {
      quotedBlanks |= quoted;
      return;
    }
    values = true;
    bareValues |= !quoted;
    fractions |= !bare.matches("[-+\\u2212]?[\\d\\h'\\u2019]+");
    possible.removeIf(kind -> !fits(text, quoted, kind, texts));
  }

  private boolean fits(String text, boolean quoted, TypeKind kind, TextValues texts) {
    try {
      if (kind == TypeKind.DECIMAL) {
        BigDecimal number = texts.exact(text, DataType.DOUBLE);
        quotedScale = quoted ? Math.min(quotedScale, number.scale()) : quotedScale;
        if (!widen(number) || scale > quotedScale) {
          return false;
        }
      }
      Lossless.parse(text, quoted, typeOf(kind), texts);
      return true;
    } catch (AnabranchException | NumberFormatException doesNotFit) {
      return false;
    }
  }

  /** A JSON number. */
  void add(BigDecimal number, boolean integer) {
    values = true;
    bareValues = true;
    fractions |= !integer;
    possible.removeIf(
        kind ->
            !switch (kind) {
              case BIGINT -> integer && number.toBigInteger().bitLength() < Long.SIZE;
              case DOUBLE -> Lossless.isDouble(number);
              case DECIMAL -> widen(number);
              default -> false;
            });
  }

  /** A value that is of this kind and no other. */
  void add(TypeKind only) {
    values = true;
    bareValues = true;
    fractions = true;
    possible.removeIf(kind -> kind != only);
  }

  private boolean widen(BigDecimal number) {
    wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
    scale = Math.max(scale, number.scale());
    return wholeDigits + scale <= DIGITS;
  }

  boolean mayBeDated() {
    return values && possible.stream().anyMatch(DATED::contains);
  }

  void ruleOutDates() {
    possible.removeAll(DATED);
  }

  boolean hasValues() {
    return values;
  }

  /** Whole numbers too long for a {@code BIGINT} are codes, and so is what nothing else holds. */
  DataType type() {
    return possible.stream()
        .filter(kind -> values && (bareValues || !quotedBlanks))
        .filter(kind -> !kind.isNumeric() || fractions == (kind != TypeKind.BIGINT))
        .findFirst()
        .map(this::typeOf)
        .orElse(DataType.VARCHAR);
  }

  private DataType typeOf(TypeKind kind) {
    return kind == TypeKind.DECIMAL
        ? DataType.decimal(DIGITS, (int) scale)
        : new DataType(kind, 0, 0, List.of());
  }
}
