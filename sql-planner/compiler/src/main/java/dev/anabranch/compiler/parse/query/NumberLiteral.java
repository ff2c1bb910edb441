package dev.anabranch.compiler.parse.query;

import java.math.BigDecimal;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * A number whose type depends on how it is written. Calcite goes by the value alone: it takes
 * {@code 7.} for an integer, and {@code x / 2e0} for the same expression as {@code x / 2}.
 */
public final class NumberLiteral extends SqlNumericLiteral {
  private final boolean integer;

  public NumberLiteral(SqlNumericLiteral number, boolean integer) {
    this(
        number.getValueAs(BigDecimal.class), number.isExact(), integer, number.getParserPosition());
  }

  private NumberLiteral(BigDecimal value, boolean exact, boolean integer, SqlParserPos position) {
    super(value, value.precision(), value.scale(), exact, position);
    this.integer = integer;
  }

  public NumberLiteral negate() {
    return new NumberLiteral(
        getValueAs(BigDecimal.class).negate(), isExact(), integer, getParserPosition());
  }

  @Override
  public boolean isInteger() {
    return integer;
  }

  @Override
  public NumberLiteral clone(SqlParserPos position) {
    return new NumberLiteral(getValueAs(BigDecimal.class), isExact(), integer, position);
  }

  @Override
  public boolean equalsDeep(@Nullable SqlNode node, Litmus litmus) {
    boolean sameType =
        node instanceof SqlNumericLiteral other
            && other.isInteger() == integer
            && other.isExact() == isExact();
    return sameType ? super.equalsDeep(node, litmus) : litmus.fail("{} != {}", this, node);
  }
}
