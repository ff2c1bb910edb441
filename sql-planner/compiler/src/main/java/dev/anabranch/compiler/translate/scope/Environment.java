package dev.anabranch.compiler.translate.scope;

import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.compiler.validate.query.NameScope;
import dev.anabranch.compiler.validate.query.Validator;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The names that a query inherits: the catalog's, {@code WITH} queries and outer columns.
 *
 * @param commonTables the {@code WITH} queries by folded name, each translated at every use
 * @param outer the link to the enclosing query's columns, if this query may be correlated
 */
public record Environment(
    Translation translation,
    Namespace namespace,
    Map<String, Supplier<TranslatedQuery>> commonTables,
    @Nullable Correlation outer) {

  public TranslatedQuery translate(SqlNode query) {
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

  /** The nesting level: how many enclosing queries' columns are in scope. */
  public int level() {
    return outer == null ? 0 : outer.outside().environment().level() + 1;
  }

  public Environment with(String name, Supplier<TranslatedQuery> commonTable) {
    Map<String, Supplier<TranslatedQuery>> more = new HashMap<>(commonTables);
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
