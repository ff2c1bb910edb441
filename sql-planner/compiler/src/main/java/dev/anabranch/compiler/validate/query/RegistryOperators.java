package dev.anabranch.compiler.validate.query;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.query.SqlCalls;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/** The function registry as Calcite's operator table. Operators are made when they are named. */
final class RegistryOperators implements SqlOperatorTable {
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

  private static final Set<String> TYPED_IN_TRANSLATION = Set.of("nullif", "||", "@>", "<@");
  private static final Set<String> GROUPING = Set.of("grouping", "grouping_id");

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    SqlOperator operator = name.isSimple() ? find(name.getSimple()) : null;
    if (operator != null) {
      found.add(operator);
    }
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return Functions.all().stream().map(each -> requireNonNull(find(each.name()))).toList();
  }

  /** The operator for a name that the parser left unresolved. */
  static SqlOperator resolve(SqlOperator written) {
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
      return new Aggregate(name, binding -> SqlType.of(DataType.INT), false);
    }
    Declaration declaration = Functions.find(name).orElse(null);
    if (declaration == null) {
      return null;
    }
    boolean typedLater = declaration.givesRows() || TYPED_IN_TRANSLATION.contains(name);
    SqlReturnTypeInference type =
        binding -> typedLater ? SqlType.OPEN : resultType(name, binding.collectOperandTypes());
    return declaration.kind() == Declaration.Kind.SCALAR
        ? new Scalar(name, type)
        : new Aggregate(name, type, declaration.kind() == Declaration.Kind.WINDOW);
  }

  /** Fails if the function does not take these types. One open argument leaves the result open. */
  static RelDataType resultType(String function, List<RelDataType> arguments) {
    List<DataType> types = new ArrayList<>(arguments.size());
    for (RelDataType argument : arguments) {
      DataType type = SqlType.unwrap(argument);
      if (type == null) {
        return SqlType.OPEN;
      }
      types.add(type);
    }
    DataType result = Functions.resolve(function, types).returnType();
    // A decimal's scale may follow from an argument's value, as in round(x, 0).
    return result.kind() == TypeKind.DECIMAL ? SqlType.OPEN : SqlType.of(result);
  }

  static boolean owns(SqlOperator operator) {
    return operator instanceof Scalar || operator instanceof Aggregate;
  }

  private static final class Scalar extends SqlFunction {
    Scalar(String name, SqlReturnTypeInference type) {
      super(name, SqlKind.OTHER_FUNCTION, type, null, null, SqlFunctionCategory.SYSTEM);
    }
  }

  private static final class Aggregate extends SqlAggFunction {
    Aggregate(String name, SqlReturnTypeInference type, boolean needsWindow) {
      super(
          name,
          null,
          SqlKind.OTHER_FUNCTION,
          type,
          null,
          null,
          SqlFunctionCategory.SYSTEM,
          false,
          needsWindow,
          Optionality.OPTIONAL);
    }
  }
}
