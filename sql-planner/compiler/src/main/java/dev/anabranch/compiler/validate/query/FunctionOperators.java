package dev.anabranch.compiler.validate.query;

import dev.anabranch.compiler.parse.query.LambdaCalls;
import dev.anabranch.compiler.parse.query.SqlCalls;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * Tells Calcite whether a function's name is that of a scalar, an aggregate or a window function,
 * which is all that its checks of grouping need. Translation chooses the overload.
 */
public final class FunctionOperators {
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

  /** The same, from other dialects. */
  private static final Set<String> DIALECT_FORMS =
      Set.of(
          "iff",
          "nvl2",
          "zeroifnull",
          "nullifzero",
          "from_json",
          "like any",
          "like all",
          "ilike any",
          "ilike all");

  /** Other dialects' names for functions that mean the same. */
  private static final Map<String, String> SYNONYMS =
      Map.ofEntries(
          Map.entry("array_construct", "array"),
          Map.entry("array_size", "array_length"),
          Map.entry("bitand", "bitwise_and"),
          Map.entry("bitor", "bitwise_or"),
          Map.entry("bitxor", "bitwise_xor"),
          Map.entry("booland_agg", "bool_and"),
          Map.entry("boolor_agg", "bool_or"),
          Map.entry("editdistance", "levenshtein"),
          Map.entry("endswith", "ends_with"),
          Map.entry("equal_null", "is not distinct from"),
          Map.entry("parse_json", "json_parse"),
          Map.entry("percentile_approx", "percentile_disc"),
          Map.entry("startswith", "starts_with"),
          Map.entry("weekofyear", "week"));

  private static final Set<String> OF_EXTENSIONS =
      Set.of("gen_random_uuid", "uuid_generate_v4", "levenshtein");

  private static final Set<String> GROUPING = Set.of("grouping", "grouping_id");

  private FunctionOperators() {}

  /** The operator for a name that the parser left unresolved. */
  static SqlOperator of(SqlOperator written) {
    String name = written.getName();
    requireNoSchema(written.getNameAsId());
    String folded = Names.fold(name);
    boolean special =
        SPECIAL_FORMS.contains(folded)
            || DIALECT_FORMS.contains(folded)
            || LambdaCalls.takesLambda(folded);
    SqlOperator operator = special ? written : find(name);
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

  /**
   * Every function is built in, and so in {@code pg_catalog}, or where an extension would put it.
   */
  public static void requireNoSchema(SqlIdentifier function) {
    List<String> parts = function.names;
    String schema = parts.size() > 1 ? Names.fold(parts.get(parts.size() - 2)) : "pg_catalog";
    String name = parts.get(parts.size() - 1);
    if (schema.equals("pg_catalog")
        || (schema.equals("public") && OF_EXTENSIONS.contains(Names.fold(name)))) {
      return;
    }
    throw schema.equals("public")
        ? SqlState.NOT_SUPPORTED.error(
            "The function public.%s is not supported: there are no user-defined functions.", name)
        : SqlState.INVALID_SCHEMA_NAME.error(
            "There is no schema of functions named '%s'. Write %s(...) with no schema.",
            parts.get(parts.size() - 2), name);
  }

  /** Whether a parsed call is of an aggregate, with any clauses such as {@code FILTER}. */
  public static boolean isAggregate(SqlCall call) {
    SqlOperator found = find(SqlNodes.function(call).getOperator().getName());
    return found != null && found.isAggregator() && !found.requiresOver();
  }

  private static @Nullable SqlOperator find(String typed) {
    String name = SYNONYMS.getOrDefault(Names.fold(typed), Names.fold(typed));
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
