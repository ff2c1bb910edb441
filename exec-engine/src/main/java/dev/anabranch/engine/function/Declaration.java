package dev.anabranch.engine.function;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A function of the registry, with its overloads ("forms") and its entry in the reference. Unless
 * it says otherwise, a scalar function is deterministic, strict (null in, null out) and can fail.
 */
public final class Declaration {
  /** Where a function may be called. An aggregate is also a window function. */
  public enum Kind {
    SCALAR,
    AGGREGATE,
    WINDOW
  }

  private final List<String> names;
  private final Kind kind;
  private final String doc;
  private final List<Overload> overloads = new ArrayList<>();
  private String example = "";
  private String exampleResult = "";
  private boolean deterministic = true;
  private boolean strict = true;
  private boolean fallible = true;
  private boolean rows;
  private boolean contextual;
  private boolean stateful;
  private boolean typedByValue;
  private Infinities infinities = Infinities.KEPT;
  private @Nullable BiFunction<DataType, List<Expr>, DataType> refinement;

  Declaration(List<String> names, Kind kind, String doc) {
    this.names = names;
    this.kind = kind;
    this.doc = doc;
  }

  public String name() {
    return names.get(0);
  }

  /** The name, then its aliases. */
  public List<String> names() {
    return names;
  }

  public Kind kind() {
    return kind;
  }

  /** One line for the reference; empty for a function that only the planner calls. */
  public String doc() {
    return doc;
  }

  /** What follows {@code SELECT} in the reference's example. */
  public String example() {
    return example;
  }

  public String exampleResult() {
    return exampleResult;
  }

  public List<Overload> overloads() {
    return Collections.unmodifiableList(overloads);
  }

  public boolean isDeterministic() {
    return deterministic;
  }

  /** Whether it reads the statement's time, or the connection's state. */
  public boolean isContextual() {
    return contextual;
  }

  /** Whether it goes through {@link SessionCalls}, and so must run before its statement ends. */
  public boolean isStateful() {
    return stateful;
  }

  public boolean isStrict() {
    return strict && kind == Kind.SCALAR;
  }

  /** Whether it is set-returning: each element of the array that it computes becomes a row. */
  public boolean isSetReturning() {
    return rows;
  }

  public boolean canFail() {
    return fallible;
  }

  /** The overload with the cheapest conversions; on a tie, the first declared. */
  public Overload choose(List<DataType> arguments) {
    Overload best = null;
    int lowest = Integer.MAX_VALUE;
    for (int i = 0; i < overloads.size() && lowest > 0; i++) {
      Signature.Match match = overloads.get(i).signature().match(arguments);
      if (match != null && match.cost() < lowest) {
        best = overloads.get(i);
        lowest = match.cost();
      }
    }
    if (best == null) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "'%s' does not take (%s). Cast the arguments to one of: %s.",
          name(),
          arguments.stream().map(DataType::toString).collect(Collectors.joining(", ")),
          overloads.stream()
              .map(form -> "(" + form.text().substring(0, form.text().indexOf("->")).strip() + ")")
              .collect(Collectors.joining(", ")));
    }
    return best;
  }

  public Resolved resolve(List<DataType> arguments) {
    Overload overload = choose(arguments);
    return overload.resolve(
        name(), arguments, requireNonNull(overload.signature().match(arguments)));
  }

  /** A call's type, made exact where literal arguments tell more than their types do. */
  public DataType refine(DataType resolved, List<Expr> arguments) {
    return refinement == null ? resolved : refinement.apply(resolved, arguments);
  }

  public boolean isRefined() {
    return typedByValue;
  }

  public Declaration refining(BiFunction<DataType, List<Expr>, DataType> rule) {
    typedByValue = true;
    return refiningByType(rule);
  }

  /** As {@link #refining}, for a rule that looks at no argument's value. */
  public Declaration refiningByType(BiFunction<DataType, List<Expr>, DataType> rule) {
    refinement = rule;
    return this;
  }

  public Declaration shows(String sql, String result) {
    example = sql;
    exampleResult = result;
    return this;
  }

  /** Null arguments reach the kernel, and need not make the result null. */
  public Declaration seesNulls() {
    strict = false;
    return this;
  }

  Infinities infinities() {
    return infinities;
  }

  public Declaration infinities(Infinities treatment) {
    infinities = treatment;
    return this;
  }

  public Declaration asRows() {
    rows = true;
    return this;
  }

  public Declaration neverFails() {
    fallible = false;
    return this;
  }

  public Declaration differsEachStatement() {
    contextual = true;
    return this;
  }

  public Declaration callsSession() {
    stateful = true;
    return differsEachStatement();
  }

  public Declaration differsEachCall() {
    deterministic = false;
    return this;
  }

  /** Adds a form whose kernel has no state. */
  public Declaration batch(String signature, Kernel kernel) {
    return kernel(signature, (call, context) -> kernel);
  }

  public Declaration kernel(String signature, Kernel.Factory factory) {
    overloads.add(new Overload(this, signature, factory, null));
    return this;
  }

  /** Adds a form that works on Java values, a row at a time. */
  public Declaration row(String signature, Function<Row, @Nullable Object> body) {
    return kernel(signature, (call, context) -> new Row(call, context).kernel(body));
  }

  public Declaration accumulator(String signature, Function<Resolved, Accumulator> factory) {
    overloads.add(new Overload(this, signature, null, factory));
    return this;
  }

  /** Adds a form that the window operator computes. */
  public Declaration takes(String signature) {
    overloads.add(new Overload(this, signature, null, null));
    return this;
  }

  /** Sets the rule that computes the last overload's argument types from those given. */
  public Declaration converting(UnaryOperator<List<DataType>> rule) {
    overloads.get(overloads.size() - 1).setArgumentRule(rule);
    return this;
  }

  /** Sets the rule that computes the last overload's result type from its argument types. */
  public Declaration returning(Function<List<DataType>, DataType> rule) {
    overloads.get(overloads.size() - 1).setReturnRule(rule);
    return this;
  }
}
