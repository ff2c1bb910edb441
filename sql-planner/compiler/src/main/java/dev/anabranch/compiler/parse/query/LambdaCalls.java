package dev.anabranch.compiler.parse.query;

import dev.anabranch.storage.type.Names;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;

/** Which arguments of which functions are lambdas. */
public final class LambdaCalls {
  /** Its operands are the list of parameters and the body. */
  public static final SqlOperator LAMBDA = new SqlSpecialOperator("LAMBDA", SqlKind.OTHER);

  private static final Set<String> AFTER_ONE_VALUE =
      Set.of(
          "transform",
          "list_transform",
          "array_transform",
          "filter",
          "list_filter",
          "array_filter",
          "any_match",
          "exists",
          "all_match",
          "forall",
          "none_match");
  private static final Set<String> AFTER_TWO_VALUES = Set.of("reduce", "aggregate", "zip_with");

  private LambdaCalls() {}

  public static boolean takesLambda(String function) {
    return isLambdaAt(function, Integer.MAX_VALUE);
  }

  /** The position counts from 0. */
  public static boolean isLambdaAt(String function, int position) {
    String name = Names.fold(function);
    return (position >= 1 && AFTER_ONE_VALUE.contains(name))
        || (position >= 2 && AFTER_TWO_VALUES.contains(name));
  }

  public static boolean isLambda(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() == LAMBDA;
  }

  /** If the node is a lambda, also renames each parameter that would hide a renamed column. */
  public static void avoidCapture(SqlNode node, Map<String, String> newNames) {
    if (isLambda(node)) {
      for (SqlNode parameter : ((SqlCall) node).<SqlNodeList>operand(0)) {
        String name = Names.fold(((SqlIdentifier) parameter).getSimple());
        if (newNames.values().stream().anyMatch(taken -> Names.same(taken, name))) {
          newNames.putIfAbsent(name, name + "_element");
        }
      }
    }
  }
}
