package dev.anabranch.compiler.validate.query;

import dev.anabranch.compiler.parse.query.SqlCalls;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * Tells Calcite whether a function's name is that of a scalar, an aggregate or a window function,
 * which is all that its checks of grouping need. Translation chooses the overload.
 */
final class FunctionOperators {
  /** What is written as a call, but has a translation of its own. */
  private static final Set<String> SPECIAL_FORMS =
      Set.of(
          "coalesce",
          "ifnull",
          "nvl",
          "if",
          "iif",
          "merge_base",
          "age",
          "named_struct",
          "array_slice",
          "date",
          "unnest",
          "generate_series",
          "extract",
          "timestampadd",
          "timestampdiff",
          "dateadd");

  private static final Set<String> GROUPING = Set.of("grouping", "grouping_id");

  private FunctionOperators() {}

  /** The operator for a name that the parser left unresolved. */
  static SqlOperator of(SqlOperator written) {
    String name = written.getName();
    SqlOperator operator = SPECIAL_FORMS.contains(Names.fold(name)) ? written : find(name);
    if (operator != null) {
      return operator;
    } else if (SqlCalls.isOperator(written)) {
      throw SqlState.NOT_SUPPORTED.error("The operator %s is not supported.", name);
    }
    List<String> known = new ArrayList<>(SPECIAL_FORMS);
    Functions.all().forEach(each -> known.addAll(each.names()));
    throw SqlState.UNKNOWN_FUNCTION.error(
        "There is no function '%s'.%s", name, Suggestions.didYouMean(name, known));
  }

  private static @Nullable SqlOperator find(String typed) {
    String name = Names.fold(typed);
    if (GROUPING.contains(name)) {
      return new AggregateOperator(name, false);
    }
    Declaration declaration = Functions.find(name).orElse(null);
    if (declaration == null) {
      return null;
    }
    return declaration.kind() == Declaration.Kind.SCALAR
        ? new SqlFunction(
            name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM)
        : new AggregateOperator(name, declaration.kind() == Declaration.Kind.WINDOW);
  }

  private static final class AggregateOperator extends SqlAggFunction {
    AggregateOperator(String name, boolean requiresOver) {
      super(
          name,
          null,
          SqlKind.OTHER_FUNCTION,
          null,
          null,
          null,
          SqlFunctionCategory.SYSTEM,
          false,
          requiresOver,
          Optionality.OPTIONAL);
    }
  }
}
