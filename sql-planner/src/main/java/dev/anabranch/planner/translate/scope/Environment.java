package dev.anabranch.planner.translate.scope;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.planner.validate.Conversions;
import dev.anabranch.planner.validate.FromNames;
import dev.anabranch.planner.validate.Namespace;
import dev.anabranch.planner.validate.query.NameScope;
import dev.anabranch.planner.validate.query.Validator;
import dev.anabranch.storage.type.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * What a query sees from outside itself.
 *
 * @param commonTables the {@code WITH} queries by folded name, each translated at every use
 * @param outer the way to the enclosing query's columns, if this query may read them
 */
public record Environment(
    Translation translation,
    Namespace namespace,
    Map<String, Supplier<Query>> commonTables,
    @Nullable Correlation outer) {

  public Query translate(SqlNode query) {
    return translation.query(query, this);
  }

  public Conversions conversions() {
    return translation.conversions();
  }

  public Validator validator() {
    return translation.validator();
  }

  /** These names, then those of the enclosing queries, for the validator. */
  public NameScope scopeOf(FromNames names) {
    return validator().scope(names, outer == null ? null : outer.names());
  }

  /** How many queries enclose this one and lend it their columns. */
  public int level() {
    return outer == null ? 0 : outer.outside().environment().level() + 1;
  }

  public Environment with(String name, Supplier<Query> commonTable) {
    Map<String, Supplier<Query>> more = new HashMap<>(commonTables);
    more.put(Names.fold(name), commonTable);
    return new Environment(translation, namespace, more, outer);
  }

  public Environment inside(Correlation correlation) {
    return new Environment(translation, namespace, commonTables, correlation);
  }

  /** Whether a column that was resolved here comes from an enclosing query. */
  public boolean isOuter(Column column) {
    return outer != null && outer.columns().contains(column);
  }
}
