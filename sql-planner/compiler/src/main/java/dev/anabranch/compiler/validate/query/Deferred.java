package dev.anabranch.compiler.validate.query;

import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * A part of an expression that the validator must treat as a constant: a subquery, validated when
 * it is translated; a column or aggregate of an enclosing query; a list of literals.
 */
public final class Deferred extends SqlLiteral {
  private final SqlNode node;
  private final int level;

  Deferred(SqlNode node, int level) {
    super(null, SqlTypeName.NULL, SqlParserPos.ZERO);
    this.node = node;
    this.level = level;
  }

  public SqlNode node() {
    return node;
  }

  /** The query that computes it, counted from the outermost. */
  public int level() {
    return level;
  }

  /** What a deferred node holds; any other node as it is. */
  public static SqlNode unwrap(SqlNode node) {
    return node instanceof Deferred deferred ? deferred.node : node;
  }

  @Override
  public boolean equalsDeep(@Nullable SqlNode other, Litmus litmus) {
    return other instanceof Deferred that && node.equalsDeep(that.node, litmus);
  }

  @Override
  public SqlLiteral clone(SqlParserPos position) {
    return this;
  }
}
