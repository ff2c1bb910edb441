package dev.anabranch.engine.plan;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A typed scalar expression with no subquery in it. Every conversion is an explicit {@link Cast}.
 * Equal expressions are {@code equals}.
 */
public sealed interface Expr {

  DataType type();

  List<Expr> arguments();

  /** This expression over other arguments of the same types. */
  Expr withArguments(List<Expr> arguments);

  <R> R accept(Visitor<R> visitor);

  default Expr mapArguments(UnaryOperator<Expr> rewrite) {
    List<Expr> before = arguments();
    if (before.isEmpty()) {
      return this;
    }
    Cancellation.current().check();
    List<Expr> after = new ArrayList<>(before.size());
    boolean changed = false;
    for (Expr argument : before) {
      Expr rewritten = rewrite.apply(argument);
      changed |= rewritten != argument;
      after.add(rewritten);
    }
    return changed ? withArguments(after) : this;
  }

  /** A method for each kind of expression and no default, so that none can be missed. */
  interface Visitor<R> {
    R visit(Column column);

    R visit(Literal literal);

    R visit(Parameter parameter);

    R visit(Call call);

    R visit(Cast cast);

    R visit(And and);

    R visit(Or or);

    R visit(Case choice);

    R visit(Coalesce coalesce);

    R visit(In in);

    R visit(GetField get);

    R visit(HigherOrder call);
  }

  /** An expression with no arguments. */
  sealed interface Leaf extends Expr {
    @Override
    default List<Expr> arguments() {
      return List.of();
    }

    @Override
    default Expr withArguments(List<Expr> arguments) {
      return this;
    }
  }

  /**
   * A column of a plan, known by identity, so that rewrites never renumber anything. One that the
   * operator's input lacks comes from the left side of an enclosing lateral join.
   */
  final class Column implements Leaf {
    private final String name;
    private final DataType type;

    public Column(String name, DataType type) {
      this.name = name;
      this.type = type;
    }

    /** A label for {@code EXPLAIN}; many columns may share it. */
    public String name() {
      return name;
    }

    @Override
    public DataType type() {
      return type;
    }

    /** Another column that looks like this one. */
    public Column fresh() {
      return new Column(name, type);
    }

    @Override
    public String toString() {
      return name;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A Java value of exactly this type. */
  record Literal(@Nullable Object value, DataType type) implements Leaf {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A {@code ?}, counted from 0. Its value has this type by the time the plan runs. */
  record Parameter(int index, DataType type) implements Leaf {

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A function or operator of the registry, by its lower-case name. Comparisons are {@code =},
   * {@code <>}, {@code <}, {@code <=}, {@code >}, {@code >=} and {@code is not distinct from};
   * others that rewrites know are {@code not}, {@code is null} and {@code is not null}.
   */
  record Call(String function, List<Expr> arguments, DataType type) implements Expr {
    @Override
    public Expr withArguments(List<Expr> arguments) {
      return new Call(function, arguments, type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Cast(Expr value, DataType type, Mode mode) implements Expr {
    /** What becomes of a value that does not fit. */
    public enum Mode {
      /** An error, except that text is cut to a declared length. */
      EXPLICIT,
      /** Always an error: for a value on its way into a column. */
      ASSIGNMENT,
      /** Null. */
      TRY
    }

    @Override
    public List<Expr> arguments() {
      return List.of(value);
    }

    @Override
    public Expr withArguments(List<Expr> arguments) {
      return new Cast(arguments.get(0), type, mode);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** An argument runs only on rows that the earlier ones have not settled. */
  record And(List<Expr> arguments) implements Expr {
    @Override
    public DataType type() {
      return DataType.BOOLEAN;
    }

    @Override
    public Expr withArguments(List<Expr> arguments) {
      return new And(arguments);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** An argument runs only on rows that the earlier ones have not settled. */
  record Or(List<Expr> arguments) implements Expr {
    @Override
    public DataType type() {
      return DataType.BOOLEAN;
    }

    @Override
    public Expr withArguments(List<Expr> arguments) {
      return new Or(arguments);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Pairs of condition and result, then the else result. Each runs only on rows that reach it. */
  record Case(List<Expr> arguments, DataType type) implements Expr {
    @Override
    public Expr withArguments(List<Expr> arguments) {
      return new Case(arguments, type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The first argument that is not null. Each runs only on rows that reach it. */
  record Coalesce(List<Expr> arguments, DataType type) implements Expr {
    @Override
    public Expr withArguments(List<Expr> arguments) {
      return new Coalesce(arguments, type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code value IN (constants)}, the constants being Java values of the value's type. */
  record In(Expr value, List<Object> constants, boolean listHasNull) implements Expr {
    @Override
    public DataType type() {
      return DataType.BOOLEAN;
    }

    @Override
    public List<Expr> arguments() {
      return List.of(value);
    }

    @Override
    public Expr withArguments(List<Expr> arguments) {
      return new In(arguments.get(0), constants, listHasNull);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** One field of a struct. */
  record GetField(Expr struct, int field) implements Expr {
    @Override
    public DataType type() {
      return struct.type().child(field);
    }

    @Override
    public List<Expr> arguments() {
      return List.of(struct);
    }

    @Override
    public Expr withArguments(List<Expr> arguments) {
      return new GetField(arguments.get(0), field);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * Runs a lambda over the elements of arrays. The body is no argument, and reads only the {@code
   * parameters}: the lambda's own, and then one for each value that it captures. Those values are
   * the last arguments.
   */
  record HigherOrder(
      Form form, List<Expr> arguments, List<Column> parameters, Expr body, DataType type)
      implements Expr {
    /** What comes of the body's results. Each form gives null for a null array. */
    public enum Form {
      /** An array of them. */
      TRANSFORM,
      /** An array of them, over two arrays of which the shorter is padded with nulls. */
      ZIP,
      /** The elements for which it is true. */
      FILTER,
      /** Over a first state and an array: an array that holds just the last state. */
      REDUCE
    }

    @Override
    public Expr withArguments(List<Expr> arguments) {
      return new HigherOrder(form, arguments, parameters, body, type);
    }

    /** Which columns stand for the parameters does not matter. */
    @Override
    public boolean equals(@Nullable Object other) {
      if (!(other instanceof HigherOrder that)
          || form != that.form
          || !arguments.equals(that.arguments)) {
        return false;
      }
      Map<Column, Column> ours = new HashMap<>();
      for (int i = 0; i < parameters.size(); i++) {
        ours.put(that.parameters.get(i), parameters.get(i));
      }
      return body.equals(Exprs.substitute(that.body, ours));
    }

    @Override
    public int hashCode() {
      return 31 * arguments.hashCode() + form.ordinal();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
