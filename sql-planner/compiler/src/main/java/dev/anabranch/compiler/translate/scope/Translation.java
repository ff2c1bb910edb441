package dev.anabranch.compiler.translate.scope;

import dev.anabranch.compiler.validate.Conversions;
import dev.anabranch.compiler.validate.Nesting;
import dev.anabranch.compiler.validate.query.Validator;
import java.util.function.BiFunction;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What all parts of one statement share while they are translated. */
public final class Translation {
  private final Conversions conversions;
  private final BiFunction<SqlNode, Environment, TranslatedQuery> queries;
  private final Nesting nesting = new Nesting();
  private @Nullable Validator validator;
  private int sharedPlans;

  public Translation(
      Conversions conversions, BiFunction<SqlNode, Environment, TranslatedQuery> queries) {
    this.conversions = conversions;
    this.queries = queries;
  }

  public Conversions conversions() {
    return conversions;
  }

  public Nesting nesting() {
    return nesting;
  }

  /** A statement of nothing but literals never needs it. */
  public Validator validator() {
    if (validator == null) {
      validator = new Validator(nesting);
    }
    return validator;
  }

  TranslatedQuery query(SqlNode query, Environment environment) {
    nesting.enter(Nesting.QUERY);
    TranslatedQuery translated = queries.apply(query, environment);
    nesting.leave(Nesting.QUERY);
    return translated;
  }

  public int nextSharedId() {
    return sharedPlans++;
  }
}
