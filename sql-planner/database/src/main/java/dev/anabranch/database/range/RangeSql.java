package dev.anabranch.database.range;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Writes a bound condition as SQL that means the same at any later time. Parameters and the current
 * time become literals, and a part that cannot be written is left out, which widens the range.
 */
public final class RangeSql {
  private static final int MAX_SQL_LENGTH = 64 << 10;
  private static final Set<String> COMPARISONS =
      Set.of("=", "<>", "<", "<=", ">", ">=", "is distinct from", "is not distinct from");
  private static final Set<String> INFIX = Set.of("+", "-", "*", "/", "%", "||", "like", "ilike");

  private final VersionedTable table;
  private final List<Column> columns;
  private final QueryContext context;
  private boolean leftOut;

  /** {@code columns} stand for the table's, in order. */
  public RangeSql(VersionedTable table, List<Column> columns, QueryContext context) {
    this.table = table;
    this.columns = columns;
    this.context = context;
  }

  /**
   * As {@link #of(Expr)}, but keeps the text as typed if its meaning depends on no parameter, clock
   * or time zone.
   */
  public TableRange of(Expr condition, String typed) {
    return !typed.contains("?") && TableRange.isFixed(condition) && !dependsOnZone(condition)
        ? new TableRange(typed, idsIn(condition), null)
        : of(condition);
  }

  public TableRange of(Expr condition) {
    Expr folded = fold(condition, context);
    String sql = widened(folded);
    leftOut |= sql != null && sql.length() > MAX_SQL_LENGTH;
    return sql == null || sql.length() > MAX_SQL_LENGTH || folded.equals(Exprs.TRUE)
        ? TableRange.WHOLE_TABLE
        : new TableRange(sql, idsIn(folded), dependsOnZone(folded) ? zoneOf(context) : null);
  }

  /**
   * Whether part of a condition was left out, so that a returned range may be wider than its
   * condition.
   */
  public boolean hasWidened() {
    return leftOut;
  }

  static String zoneOf(QueryContext context) {
    return context.evaluation().zone().normalized().getId();
  }

  private Map<String, Integer> idsIn(Expr condition) {
    Map<String, Integer> ids = new HashMap<>();
    for (Column column : Exprs.columns(condition)) {
      if (columns.contains(column)) {
        ids.put(fieldOf(column).name(), fieldOf(column).fieldId());
      }
    }
    return ids;
  }

  private NestedField fieldOf(Column column) {
    return table.schema().columns().get(columns.indexOf(column));
  }

  /**
   * Comparing {@code TIMESTAMPTZ} values needs no time zone, but casts and other functions of them
   * may.
   */
  private static boolean dependsOnZone(Expr condition) {
    return Exprs.contains(
        condition,
        part ->
            (part instanceof Expr.Cast || (part instanceof Expr.Call call && !isPlainTest(call)))
                && Stream.concat(Stream.of(part), part.arguments().stream())
                    .anyMatch(value -> value.type().kind() == TypeKind.TIMESTAMPTZ));
  }

  private static boolean isPlainTest(Expr.Call call) {
    return COMPARISONS.contains(call.function()) || call.function().matches("is (not )?null");
  }

  static Expr fold(Expr expression, QueryContext context) {
    if (!Exprs.columns(expression).isEmpty() || !Functions.isDeterministic(expression)) {
      return expression.mapArguments(argument -> fold(argument, context));
    }
    try {
      return new Expr.Literal(
          Constants.evaluate(expression, context.evaluation()), expression.type());
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      return expression.mapArguments(argument -> fold(argument, context));
    }
  }

  /**
   * The condition's SQL, less the parts that cannot be written. Null means that it matches every
   * row.
   */
  private @Nullable String widened(Expr condition) {
    if (!(condition instanceof Expr.And || condition instanceof Expr.Or)) {
      String sql = exact(condition);
      leftOut |= sql == null;
      return sql;
    }
    boolean all = condition instanceof Expr.And;
    List<String> parts = new ArrayList<>();
    for (Expr argument : condition.arguments()) {
      String part = widened(argument);
      if (part != null) {
        parts.add(all && argument instanceof Expr.Or ? "(" + part + ")" : part);
      } else if (!all) {
        return null;
      }
    }
    return parts.isEmpty() ? null : String.join(all ? " AND " : " OR ", parts);
  }

  /**
   * The condition's SQL, or null if it cannot be written exactly. A function's name in a plan may
   * not be valid SQL, so the text is parsed again and compared.
   */
  private @Nullable String exact(Expr condition) {
    if (!columns.containsAll(Exprs.columns(condition)) || !TableRange.isFixed(condition)) {
      return null;
    }
    try {
      for (Expr operand : operandsOf(condition)) {
        if (!(operand instanceof Column || operand instanceof Expr.Literal)
            && !sql(operand).equals(sql(readBack(operand(operand))))) {
          return null;
        }
      }
      return sql(condition);
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      return null;
    }
  }

  private static List<Expr> operandsOf(Expr condition) {
    if (condition instanceof Expr.Call call && call.function().equals("not")) {
      return operandsOf(call.arguments().get(0));
    }
    return condition instanceof Expr.In
            || (condition instanceof Expr.Call call && isPlainTest(call))
        ? condition.arguments()
        : List.of(condition);
  }

  private Expr readBack(String operand) {
    Expr test = context.newBinder().bindCondition(Parser.expression(operand + " IS NULL"), columns);
    return test.arguments().size() == 1 ? fold(test.arguments().get(0), context) : test;
  }

  private String sql(Expr expression) {
    return expression.accept(new Unparser());
  }

  private final class Unparser implements Expr.Visitor<String> {
    @Override
    public String visit(Column column) {
      return TableRules.of(table, context).spellingOf(columns.indexOf(column));
    }

    @Override
    public String visit(Expr.Literal literal) {
      return literal(literal.value(), literal.type());
    }

    @Override
    public String visit(Expr.Parameter parameter) {
      throw cannotWrite();
    }

    @Override
    public String visit(Expr.Call call) {
      return call(call.function(), call.arguments());
    }

    @Override
    public String visit(Expr.Cast cast) {
      String verb = cast.mode() == Expr.Cast.Mode.TRY ? "TRY_CAST" : "CAST";
      return "%s(%s AS %s)".formatted(verb, sql(cast.value()), cast.type());
    }

    @Override
    public String visit(Expr.And and) {
      return operands(and.arguments(), " AND ");
    }

    @Override
    public String visit(Expr.Or or) {
      return operands(or.arguments(), " OR ");
    }

    @Override
    public String visit(Expr.Case choice) {
      List<Expr> arguments = choice.arguments();
      StringBuilder text = new StringBuilder("CASE");
      int last = arguments.size() - 1;
      for (int i = 0; i < last; i += 2) {
        text.append(" WHEN ").append(operands(arguments.subList(i, i + 2), " THEN "));
      }
      return text + " ELSE " + operand(arguments.get(last)) + " END";
    }

    @Override
    public String visit(Expr.Coalesce coalesce) {
      return "coalesce(" + operands(coalesce.arguments(), ", ") + ")";
    }

    @Override
    public String visit(Expr.In in) {
      Stream<String> items = in.constants().stream().map(one -> literal(one, in.value().type()));
      return Stream.concat(items, Stream.of("NULL").limit(in.listHasNull() ? 1 : 0))
          .collect(joining(", ", operand(in.value()) + " IN (", ")"));
    }

    @Override
    public String visit(Expr.HigherOrder call) {
      throw cannotWrite();
    }

    @Override
    public String visit(Expr.GetField get) {
      String name = get.struct().type().fields().get(get.field()).name();
      return operand(get.struct()) + "." + Parser.quoteIfNeeded(name);
    }
  }

  private String call(String function, List<Expr> arguments) {
    String words = function.toUpperCase(Locale.ROOT);
    if (arguments.size() == 2 && (COMPARISONS.contains(function) || INFIX.contains(function))) {
      return operands(arguments, " " + words + " ");
    } else if (arguments.size() == 3 && function.matches("i?like")) {
      return operands(arguments.subList(0, 2), " " + words + " ")
          + " ESCAPE "
          + operand(arguments.get(2));
    } else if (function.equals("negate")) {
      return "- " + operand(arguments.get(0));
    } else if (function.equals("not")) {
      return "NOT " + operand(arguments.get(0));
    } else if (function.startsWith("is ")) {
      return operand(arguments.get(0)) + " " + words;
    }
    return function + "(" + operands(arguments, ", ") + ")";
  }

  private String operands(List<Expr> operands, String separator) {
    return operands.stream().map(this::operand).collect(joining(separator));
  }

  private String operand(Expr value) {
    return value instanceof Column || value instanceof Expr.Literal || value instanceof Expr.Cast
        ? sql(value)
        : "(" + sql(value) + ")";
  }

  private String literal(@Nullable Object value, DataType type) {
    if (value == null) {
      return "CAST(NULL AS " + type + ")";
    } else if (type.kind() == TypeKind.BOOLEAN || type.kind().isInteger()) {
      return value.toString();
    } else if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }
    Expr text = Exprs.cast(new Expr.Literal(value, type), DataType.VARCHAR);
    if (!value.equals(Constants.evaluate(Exprs.cast(text, type), context.evaluation()))) {
      throw cannotWrite();
    }
    String quoted =
        "'"
            + String.valueOf(Constants.evaluate(text, context.evaluation())).replace("'", "''")
            + "'";
    return switch (type.kind()) {
      case VARCHAR -> quoted;
      case DATE -> "DATE " + quoted;
      case INTERVAL -> "CAST(%s AS INTERVAL)".formatted(quoted);
      default -> "CAST(%s AS %s)".formatted(quoted, type);
    };
  }

  private static AnabranchException cannotWrite() {
    return SqlState.NOT_SUPPORTED.error("The expression has no SQL text.");
  }
}
