package dev.anabranch.ingest.read;

import dev.anabranch.ingest.row.Lossless;
import dev.anabranch.ingest.row.TextValues;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.text.CsvLayout;
import dev.anabranch.storage.text.CsvRecords;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Infers a column's type: the first candidate that holds every value so far unchanged. */
final class ScalarTypeInference {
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
  private static final Pattern INTEGER = Pattern.compile("[-+\\u2212]?[\\d\\h'\\u2019]+");
  private static final int MAX_TRIED = 512;
  private static final int DIGITS = DataType.MAX_DECIMAL_DIGITS;

  private final List<TypeKind> possible = new ArrayList<>(CANDIDATES);
  private final Set<String> tried = new HashSet<>();
  private boolean values;
  private boolean fractions;
  private boolean bareValues;
  private boolean markedAsText;
  private long wholeDigits;
  private long scale;

  void add(String text, TextValues texts) {
    String bare = TextValues.bare(text);
    if (!bare.isEmpty() && !texts.isNullText(text) && !texts.isNullText(bare)) {
      values = true;
      fractions |= !INTEGER.matcher(bare).matches();
      possible.removeIf(kind -> !fits(text, kind, texts));
    }
  }

  /**
   * Adds a CSV field. The column is text if all its values are quoted, and the file's quoting marks
   * one as text.
   */
  void add(CsvRecords record, int field, CsvLayout layout, TextValues texts) {
    String text = record.text(field);
    if (!possible.isEmpty() && tried.add(text)) {
      add(text, texts);
    }
    if (tried.size() > MAX_TRIED) {
      tried.clear();
    }
    bareValues |= !record.isQuoted(field);
    markedAsText |= layout.marksText(record, field);
  }

  /**
   * Forgets the values already tried, since each file's date order is found from its own values.
   */
  void endFile() {
    tried.clear();
  }

  private boolean fits(String text, TypeKind kind, TextValues texts) {
    try {
      if (kind == TypeKind.DECIMAL && !widen(texts.exact(text, DataType.DOUBLE))) {
        return false;
      }
      Lossless.parse(text, typeOf(kind), texts);
      return true;
    } catch (AnabranchException | NumberFormatException doesNotFit) {
      return false;
    }
  }

  /** A JSON number. */
  void add(BigDecimal number, boolean integer) {
    values = true;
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
    fractions = true;
    possible.removeIf(kind -> kind != only);
  }

  private boolean widen(BigDecimal number) {
    wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
    scale = Math.max(scale, number.scale());
    return wholeDigits + scale <= DIGITS;
  }

  boolean mayBe(Set<TypeKind> kinds) {
    return values && possible.stream().anyMatch(kinds::contains);
  }

  void ruleOut(Set<TypeKind> kinds) {
    possible.removeAll(kinds);
  }

  boolean hasValues() {
    return values;
  }

  /**
   * The inferred type, or {@code VARCHAR} if none fits. Integers too long for a {@code BIGINT} are
   * taken for identifiers, and stay text.
   */
  DataType type() {
    return possible.stream()
        .filter(kind -> values && (bareValues || !markedAsText))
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
