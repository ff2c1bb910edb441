package dev.anabranch.database.constraint;

import dev.anabranch.compiler.validate.Target;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.type.Field;
import java.util.HashSet;
import java.util.Set;

/**
 * The value of each column that a statement leaves out. An identity column gets a null here, which
 * {@link Identities} replaces just before the row is written.
 */
public final class ColumnDefaults {
  private final TableRules rules;
  private final QueryContext context;
  private final Set<Integer> generated = new HashSet<>();

  public ColumnDefaults(TableRules rules, QueryContext context) {
    this.rules = rules;
    this.context = context;
  }

  public Target target(int position) {
    Field column = rules.columns().get(position);
    return new Target(column.name(), column.type(), () -> valueOf(position));
  }

  public Expr valueOf(int position) {
    if (rules.identities().contains(position)) {
      generated.add(position);
      return Exprs.nullOf(rules.types().get(position));
    }
    return rules.defaultOf(position, context);
  }

  /** The positions of the identity columns whose default has been requested so far. */
  public Set<Integer> generated() {
    return Set.copyOf(generated);
  }
}
