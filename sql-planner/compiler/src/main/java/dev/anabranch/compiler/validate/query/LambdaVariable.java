package dev.anabranch.compiler.validate.query;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * A lambda's parameter, which the validator must treat as a constant. All its uses are one node.
 */
public final class LambdaVariable extends SqlLiteral {
  private final String name;
  private @Nullable Column column;

  LambdaVariable(String name) {
    super(null, SqlTypeName.NULL, SqlParserPos.ZERO);
    this.name = name;
  }

  boolean isCalled(String typed) {
    return Names.same(name, typed);
  }

  /** Gives it a new column, which it stands for while the body is translated. */
  public Column declare(DataType type) {
    column = new Column(name, type);
    return column;
  }

  public Column column() {
    return requireNonNull(column);
  }

  @Override
  public boolean equalsDeep(@Nullable SqlNode other, Litmus litmus) {
    return other instanceof LambdaVariable that && that.isCalled(name);
  }

  @Override
  public SqlLiteral clone(SqlParserPos position) {
    return this;
  }
}
