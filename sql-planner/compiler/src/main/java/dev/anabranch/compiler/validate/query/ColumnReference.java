package dev.anabranch.compiler.validate.query;

import dev.anabranch.compiler.validate.NamedColumn;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** A resolved name of a column of the query that it is in. Two are equal if their column is. */
public final class ColumnReference extends SqlIdentifier {
  private final NamedColumn column;

  ColumnReference(RowNamespace row, int field) {
    super(List.of(row.key(), row.fieldName(field)), SqlParserPos.ZERO);
    this.column = row.columns().get(field);
  }

  public NamedColumn column() {
    return column;
  }

  @Override
  public boolean equalsDeep(@Nullable SqlNode other, Litmus litmus) {
    return other instanceof ColumnReference that && that.column.column() == column.column();
  }

  @Override
  public SqlNode clone(SqlParserPos position) {
    return this;
  }

  @Override
  public String toString() {
    return column.name();
  }
}
