package dev.anabranch.compiler.testing;

import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One schema of tables, with no views, table functions or history. */
record MemoryNamespace(Map<String, MemoryTable> tables, EvaluationContext context)
    implements Namespace {
  static final String SCHEMA = "public";

  @Override
  public Relation relation(List<String> name, @Nullable At at) {
    String last = Names.fold(name.get(name.size() - 1));
    MemoryTable table = tables.get(last);
    if (table == null) {
      throw SqlState.UNKNOWN_TABLE.error("There is no table '%s'.", last);
    }
    return new Relation.Table("memory", SCHEMA, last, table, 0, Set.of(), Set.of(), Set.of());
  }

  @Override
  public Plan tableFunction(String name, List<@Nullable Object> arguments, @Nullable At at) {
    throw SqlState.UNKNOWN_FUNCTION.error("There is no table function '%s'.", name);
  }

  @Override
  public String mergeBase(String left, String right) {
    throw SqlState.NOT_SUPPORTED.error("These tables have no history.");
  }

  @Override
  public @Nullable Object evaluate(Expr constant) {
    return Constants.evaluate(constant, context);
  }
}
