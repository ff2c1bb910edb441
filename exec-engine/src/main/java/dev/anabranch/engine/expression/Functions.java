package dev.anabranch.engine.expression;

import dev.anabranch.engine.function.Accumulator;
import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Family;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.engine.function.operator.ComparisonOperators;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The registry of functions and operators, and the one authority on their types. */
public final class Functions {
  private Functions() {}

  /**
   * The function of that name or alias, in any case. Families are loaded only until it is found.
   */
  public static Optional<Declaration> find(String name) {
    return Optional.ofNullable(Registry.find(Names.fold(name)));
  }

  /** The sections of the reference. */
  public static List<Family> families() {
    return Registry.families();
  }

  /** Every function that users may call. */
  public static List<Declaration> all() {
    return Registry.families().stream()
        .flatMap(family -> family.declarations().stream())
        .filter(declaration -> !declaration.doc().isEmpty())
        .toList();
  }

  /** Types a call, or fails with {@code 42883}. An argument of unknown type is given as NULL. */
  public static Resolved resolve(String name, List<DataType> arguments) {
    return declaration(name).resolve(arguments);
  }

  /** A call of a scalar function, with the casts that its arguments need. */
  public static Expr call(String name, List<Expr> arguments) {
    Declaration declaration = declaration(name);
    Resolved resolved = declaration.resolve(types(arguments));
    return new Expr.Call(
        declaration.name(),
        convertArguments(declaration, arguments, resolved.argumentTypes()),
        declaration.refine(resolved.returnType(), arguments));
  }

  static List<Expr> convertArguments(Declaration declaration, List<Expr> arguments) {
    return convertArguments(
        declaration, arguments, declaration.resolve(types(arguments)).argumentTypes());
  }

  private static List<Expr> convertArguments(
      Declaration declaration, List<Expr> arguments, List<DataType> wanted) {
    List<Expr> converted = new ArrayList<>(arguments.size());
    for (int i = 0; i < arguments.size(); i++) {
      Expr argument = arguments.get(i);
      converted.add(
          ComparisonOperators.needsClamping(declaration.name(), argument.type(), wanted.get(i))
              ? new Expr.Call(ComparisonOperators.CLAMP, List.of(argument), wanted.get(i))
              : Exprs.cast(argument, wanted.get(i)));
    }
    return converted;
  }

  public static Expr call(String name, Expr... arguments) {
    return call(name, List.of(arguments));
  }

  /** Empty state for an aggregate over arguments that already have the resolved types. */
  public static Accumulator accumulator(String name, List<DataType> arguments) {
    Declaration declaration = declaration(name);
    return declaration.choose(arguments).accumulator(declaration.resolve(arguments));
  }

  /** Whether equal arguments give equal results throughout one statement. */
  public static boolean isDeterministic(String name) {
    return declaration(name).isDeterministic();
  }

  public static boolean isDeterministic(Expr expression) {
    return !Exprs.contains(expression, part -> !Traits.of(part).deterministic());
  }

  /** Whether its top operation may give another value when the statement runs again. */
  public static boolean variesByExecution(Expr expression) {
    return expression instanceof Expr.Parameter
        || (expression instanceof Expr.HigherOrder lambda
            && Exprs.contains(lambda.body(), Functions::variesByExecution))
        || (expression instanceof Expr.Call call
            && (declaration(call.function()).isContextual() || !isDeterministic(call.function())));
  }

  /** See {@link Declaration#isStateful}. It is about the top operation only. */
  public static boolean isStateful(Expr expression) {
    return expression instanceof Expr.HigherOrder lambda
        ? Exprs.contains(lambda.body(), Functions::isStateful)
        : expression instanceof Expr.Call call && declaration(call.function()).isStateful();
  }

  /** Whether a null argument of its top operation always makes the result null. */
  public static boolean isStrict(Expr expression) {
    return Traits.of(expression).strict();
  }

  /** Whether some row could make the expression raise an error. */
  public static boolean canFail(Expr expression) {
    return Exprs.contains(expression, part -> Traits.of(part).canFail());
  }

  static Declaration declaration(String name) {
    Declaration declaration = Registry.find(Names.fold(name));
    if (declaration == null) {
      List<String> known = all().stream().flatMap(each -> each.names().stream()).toList();
      throw SqlState.UNKNOWN_FUNCTION.error(
          "There is no function '%s'.%s", name, Suggestions.didYouMean(name, known));
    }
    return declaration;
  }

  static List<DataType> types(List<Expr> expressions) {
    List<DataType> types = new ArrayList<>(expressions.size());
    for (Expr expression : expressions) {
      types.add(expression.type());
    }
    return types;
  }
}
