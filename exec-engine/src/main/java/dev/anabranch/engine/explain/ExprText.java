package dev.anabranch.engine.explain;

import static java.util.stream.Collectors.joining;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Values;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Expressions much as SQL spells them, for people to read. */
record ExprText(ZoneId zone) implements Expr.Visitor<String> {
  private static final int MAX_LISTED_VALUES = 10;
  private static final Set<String> INFIX_WORDS =
      Set.of("like", "ilike", "similar to", "is distinct from", "is not distinct from");

  String of(Expr expression) {
    return expression.accept(this);
  }

  @Override
  public String visit(Column column) {
    return column.name();
  }

  @Override
  public String visit(Expr.Literal literal) {
    return value(literal.value(), literal.type());
  }

  @Override
  public String visit(Expr.Parameter parameter) {
    return "?" + (parameter.index() + 1);
  }

  @Override
  public String visit(Expr.Call call) {
    return call(call.function(), call.arguments());
  }

  @Override
  public String visit(Expr.Cast cast) {
    String name = cast.mode() == Expr.Cast.Mode.TRY ? "TRY_CAST(" : "CAST(";
    return name + of(cast.value()) + " AS " + cast.type() + ")";
  }

  @Override
  public String visit(Expr.And and) {
    return and.arguments().stream()
        .map(part -> part instanceof Expr.Or ? operand(part) : of(part))
        .collect(joining(" AND "));
  }

  @Override
  public String visit(Expr.Or or) {
    return or.arguments().stream().map(this::of).collect(joining(" OR "));
  }

  @Override
  public String visit(Expr.Case choice) {
    List<Expr> arguments = choice.arguments();
    StringBuilder text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < arguments.size(); i += 2) {
      text.append(" WHEN ").append(of(arguments.get(i)));
      text.append(" THEN ").append(of(arguments.get(i + 1)));
    }
    return text + " ELSE " + of(arguments.get(arguments.size() - 1)) + " END";
  }

  @Override
  public String visit(Expr.Coalesce coalesce) {
    return "coalesce(" + list(coalesce.arguments()) + ")";
  }

  @Override
  public String visit(Expr.In in) {
    List<String> values = new ArrayList<>();
    in.constants().stream()
        .limit(MAX_LISTED_VALUES)
        .forEach(constant -> values.add(value(constant, in.value().type())));
    if (in.constants().size() > MAX_LISTED_VALUES) {
      values.add("and " + (in.constants().size() - MAX_LISTED_VALUES) + " more");
    }
    if (in.listHasNull()) {
      values.add("NULL");
    }
    return operand(in.value()) + " IN (" + String.join(", ", values) + ")";
  }

  @Override
  public String visit(Expr.GetField get) {
    return operand(get.struct()) + "." + get.struct().type().fields().get(get.field()).name();
  }

  @Override
  public String visit(Expr.HigherOrder call) {
    return "%s(%s, (%s) -> %s)"
        .formatted(
            Names.fold(call.form().name()),
            list(call.arguments()),
            list(call.parameters()),
            of(call.body()));
  }

  String list(List<? extends Expr> expressions) {
    return expressions.stream().map(this::of).collect(joining(", "));
  }

  private String call(String function, List<Expr> arguments) {
    String upper = function.toUpperCase(Locale.ROOT);
    if (isInfix(function, arguments)) {
      return operand(arguments.get(0)) + " " + upper + " " + operand(arguments.get(1));
    } else if (function.startsWith("is ")) {
      return operand(arguments.get(0)) + " " + upper;
    } else if (function.equals("not") || function.equals("negate")) {
      return (function.equals("not") ? "NOT " : "-") + operand(arguments.get(0));
    }
    return function + "(" + list(arguments) + ")";
  }

  private static boolean isInfix(String function, List<Expr> arguments) {
    return arguments.size() == 2
        && (!Character.isLetter(function.charAt(0)) || INFIX_WORDS.contains(function));
  }

  private String operand(Expr expression) {
    boolean compound =
        expression instanceof Expr.And
            || expression instanceof Expr.Or
            || expression instanceof Expr.In
            || (expression instanceof Expr.Call call
                && (isInfix(call.function(), call.arguments())
                    || call.function().startsWith("is ")
                    || call.function().equals("not")));
    return compound ? "(" + of(expression) + ")" : of(expression);
  }

  private String value(@Nullable Object value, DataType type) {
    if (value == null) {
      return "NULL";
    }
    String text = String.valueOf(ValueText.of(Values.single(type, value), 0, zone));
    boolean bare = type.kind().isNumeric() || type.kind() == TypeKind.BOOLEAN;
    return bare ? text : "'" + text.replace("'", "''") + "'";
  }
}
