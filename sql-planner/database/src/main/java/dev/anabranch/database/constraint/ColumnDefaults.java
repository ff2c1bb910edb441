package dev.anabranch.database.constraint;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The value of each column that a statement leaves out. An identity column gets a null here, which
 * {@link Identities} replaces just before the row is written.
 */
public final class ColumnDefaults {
  private final VersionedTable table;
  private final QueryContext context;
  private final List<Field> columns;
  private final Set<Integer> generated = new HashSet<>();

  public ColumnDefaults(VersionedTable table, QueryContext context) {
    this.table = table;
    this.context = context;
    this.columns = table.columns();
  }

  public Target target(int position) {
    Field column = columns.get(position);
    return new Target(column.name(), column.type(), () -> valueOf(position));
  }

  public Expr valueOf(int position) {
    Field column = columns.get(position);
    Expr nothing = Exprs.nullOf(column.type());
    if (table.definition().identities().containsKey(fieldId(position))) {
      generated.add(position);
      return nothing;
    }
    String sql = table.definition().defaults().get(fieldId(position));
    return sql == null
        ? nothing
        : context
            .newBinder()
            .bindValue(
                Parser.expression(sql), new Target(column.name(), column.type(), () -> nothing));
  }

  /** A generator for the identity columns whose default has been requested so far. */
  public Identities identities() {
    return new Identities(table, generated);
  }

  private int fieldId(int position) {
    return table.schema().columns().get(position).fieldId();
  }
}
