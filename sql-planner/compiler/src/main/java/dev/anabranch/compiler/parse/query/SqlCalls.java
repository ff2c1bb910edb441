package dev.anabranch.compiler.parse.query;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** Builds the calls that the grammar's operators and special forms stand for. */
public final class SqlCalls {
  public static final SqlOperator TRY_CAST =
      new SqlFunction("TRY_CAST", SqlKind.SAFE_CAST, null, null, null, SqlFunctionCategory.SYSTEM);

  /** The functions of JDBC's {@code {fn ...}} escape that go by another name here. */
  private static final Map<String, String> JDBC_NAMES =
      Map.of(
          "lcase", "lower",
          "ucase", "upper",
          "char", "chr",
          "curdate", "current_date",
          "curtime", "localtime",
          "database", "current_catalog",
          "user", "current_user",
          "dayofmonth", "day",
          "dayofyear", "doy",
          "log", "ln");

  private static final Map<String, String> SYMBOLS =
      Map.of("#", "bitwise_xor", "~~", "like", "~~*", "ilike", "^@", "starts_with");

  private SqlCalls() {}

  /** An operator that the function registry knows by this name. */
  public static SqlOperator operator(String name) {
    return unresolved(name, SqlFunctionCategory.SYSTEM);
  }

  /** Whether it came from {@link #operator}, and so was not written as a function. */
  public static boolean isOperator(SqlOperator operator) {
    return operator instanceof SqlUnresolvedFunction function
        && function.getFunctionType() == SqlFunctionCategory.SYSTEM;
  }

  public static SqlNode function(String name, SqlNode... arguments) {
    return unresolved(name, SqlFunctionCategory.USER_DEFINED_FUNCTION)
        .createCall(SqlParserPos.ZERO, arguments);
  }

  private static SqlOperator unresolved(String name, SqlFunctionCategory category) {
    return new SqlUnresolvedFunction(
        new SqlIdentifier(name, SqlParserPos.ZERO), null, null, null, null, category);
  }

  /**
   * The tree of queries that alternate with set operators. Calcite would take quadratic time, so it
   * is handed one operator at a time.
   */
  public static SqlNode setOperations(List<Object> chain) {
    List<@Nullable Object> loose = new ArrayList<>();
    Object tight = chain.get(0);
    for (int i = 1; i < chain.size(); i += 2) {
      SqlParserUtil.ToTreeListItem operator = (SqlParserUtil.ToTreeListItem) chain.get(i);
      if (operator.getOperator().getKind() == SqlKind.INTERSECT) {
        tight = SqlParserUtil.toTree(new ArrayList<>(List.of(tight, operator, chain.get(i + 1))));
      } else {
        loose.add(tight);
        loose = new ArrayList<>(List.of(SqlParserUtil.toTree(loose), operator));
        tight = chain.get(i + 1);
      }
    }
    loose.add(tight);
    return SqlParserUtil.toTree(loose);
  }

  /** Gives {@code SELECT FROM t} a column, for {@code EXISTS}, which reads none. */
  public static SqlNode withColumn(SqlNode query) {
    if (query instanceof SqlOrderBy ordered && ordered.orderList.isEmpty()) {
      withColumn(ordered.query);
    } else if (query instanceof SqlWith with) {
      withColumn(with.body);
    } else if (query instanceof SqlSelect select && select.getSelectList().isEmpty()) {
      select.setSelectList(SqlNodeList.of(SqlLiteral.createBoolean(true, SqlParserPos.ZERO)));
    }
    return query;
  }

  /** The literal {@code B'0110'}. */
  public static SqlNode bits(String written, SqlParserPos position) {
    String digits = "b" + written.substring(2, written.length() - 1);
    return SqlStdOperatorTable.CAST.createCall(
        position,
        SqlLiteral.createCharString(digits, position),
        new SqlDataTypeSpec(new SizedTypeName("varbit", -1, position), position));
  }

  public static SqlNode not(SqlNode condition) {
    return SqlStdOperatorTable.NOT.createCall(SqlParserPos.ZERO, condition);
  }

  /** The sign is part of an exact number, so that the least {@code INT} is an {@code INT}. */
  public static SqlNode negate(SqlNode value) {
    return value instanceof NumberLiteral number && number.isExact()
        ? number.negate()
        : SqlStdOperatorTable.UNARY_MINUS.createCall(SqlParserPos.ZERO, value);
  }

  public static SqlOperator comparison(SqlKind kind) {
    return switch (kind) {
      case LESS_THAN -> SqlStdOperatorTable.LESS_THAN;
      case LESS_THAN_OR_EQUAL -> SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
      case GREATER_THAN -> SqlStdOperatorTable.GREATER_THAN;
      case GREATER_THAN_OR_EQUAL -> SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
      case NOT_EQUALS -> SqlStdOperatorTable.NOT_EQUALS;
      case EQUALS -> SqlStdOperatorTable.EQUALS;
      default -> throw SqlState.unexpected(kind);
    };
  }

  /** {@code LIKE ANY} and its like. */
  public static SqlOperator quantified(SqlOperator match, boolean all) {
    if (!match.getName().endsWith("like")) {
      throw SqlState.NOT_SUPPORTED.error(
          "ANY and ALL are not supported after RLIKE and SIMILAR TO. Use OR or AND.");
    }
    return operator(match.getName() + (all ? " all" : " any"));
  }

  /** An operator such as {@code ||}, {@code ~*} or {@code !~}. */
  public static SqlNode combine(String symbol, SqlNode left, SqlNode right) {
    if (symbol.equals("->") && isLambda(left, right)) {
      throw SqlState.NOT_SUPPORTED.error(
          "A lambda is supported only in transform, filter, reduce, zip_with, any_match, all_match and none_match.");
    }
    return symbol.startsWith("!")
        ? not(combine(symbol.substring(1), left, right))
        : operator(SYMBOLS.getOrDefault(symbol, symbol)).createCall(SqlParserPos.ZERO, left, right);
  }

  /** In {@code x -> x + 1} or {@code (a, b) -> ...}, the arrow picks no key of JSON. */
  private static boolean isLambda(SqlNode left, SqlNode right) {
    return left.getKind() == SqlKind.ROW
        || (left instanceof SqlIdentifier name && mentions(right, name));
  }

  private static boolean mentions(@Nullable SqlNode node, SqlIdentifier name) {
    return node instanceof SqlCall call
        ? call.getOperandList().stream().anyMatch(part -> mentions(part, name))
        : name.equalsDeep(node, Litmus.IGNORE);
  }

  /** A unit of time in lower case, without the prefix that JDBC gives it. */
  public static String unit(String written) {
    return Names.fold(written).replace("sql_tsi_", "");
  }

  public static SqlNode fromJdbcEscape(SqlNode value) {
    if (!(value instanceof SqlCall call)) {
      return value;
    }
    String name = JDBC_NAMES.get(Names.fold(call.getOperator().getName()));
    return name == null ? call : function(name, call.getOperandList().toArray(SqlNode[]::new));
  }

  public static boolean isWord(String token) {
    return !token.isEmpty()
        && token.chars().allMatch(each -> Character.isLetter(each) || each == '_');
  }
}
