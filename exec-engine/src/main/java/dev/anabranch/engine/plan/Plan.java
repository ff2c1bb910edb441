package dev.anabranch.engine.plan;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A tree of operators. The engine runs any plan as it stands; the optimizer turns it into an equal,
 * faster one. Exactly one operator of a tree introduces each {@link Column}, except that a {@link
 * Share}'s definition is a tree apart, whose columns a {@link Reread} may take over.
 *
 * <p>The order of a {@link Sort} survives projections, filters and limits above it.
 */
public sealed interface Plan {
  /** The columns of each output row, each once. */
  List<Column> columns();

  List<Plan> inputs();

  /** This operator over other inputs, as many as it has. */
  Plan withInputs(List<Plan> inputs);

  /** Rewrites the operator's own expressions: the only places that can read an outer row. */
  Plan mapExpressions(UnaryOperator<Expr> rewrite);

  <R> R accept(Visitor<R> visitor);

  /**
   * A method for each operator and no default, so that the compiler names each pass that a new
   * operator must be added to.
   */
  interface Visitor<R> {
    R visit(Scan scan);

    R visit(Series series);

    R visit(Filter filter);

    R visit(Project project);

    R visit(Join join);

    R visit(Aggregate aggregate);

    R visit(GroupingSets sets);

    R visit(Window window);

    R visit(Sort sort);

    R visit(Limit limit);

    R visit(UnionAll union);

    R visit(Unnest unnest);

    R visit(Share share);

    R visit(Recursive recursive);

    R visit(Reread reread);

    R visit(Write write);
  }

  /** An operator with no input. */
  sealed interface Leaf extends Plan {
    @Override
    default List<Plan> inputs() {
      return List.of();
    }

    @Override
    default Plan withInputs(List<Plan> inputs) {
      return this;
    }
  }

  /** An operator with one input, whose columns it passes on unless it says otherwise. */
  sealed interface Unary extends Plan {
    Plan input();

    Unary withInput(Plan input);

    @Override
    default List<Column> columns() {
      return input().columns();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
    }

    @Override
    default Plan withInputs(List<Plan> inputs) {
      return withInput(inputs.get(0));
    }
  }

  /** A column and its value. To pass an input column on, assign it to itself. */
  record Assignment(Column column, Expr value) {
    public static Assignment keep(Column column) {
      return new Assignment(column, column);
    }
  }

  record SortKey(Column column, boolean descending, boolean nullsFirst) {}

  /** Reads the source's {@code fields} as {@code columns}. Literal rows are a source too. */
  record Scan(RowSource source, List<Integer> fields, List<Column> columns) implements Leaf {

    @Override
    public Scan mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The values from {@code start} through {@code stop}: numbers, or times by an interval. */
  record Series(Expr start, Expr stop, Expr step, Column column) implements Leaf {
    @Override
    public List<Column> columns() {
      return List.of(column);
    }

    @Override
    public Series mapExpressions(UnaryOperator<Expr> rewrite) {
      return new Series(rewrite.apply(start), rewrite.apply(stop), rewrite.apply(step), column);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Directly above a {@link Scan}, it prunes files and runs before other columns are decoded. */
  record Filter(Plan input, Expr condition) implements Unary {

    @Override
    public Filter withInput(Plan input) {
      return new Filter(input, condition);
    }

    @Override
    public Filter mapExpressions(UnaryOperator<Expr> rewrite) {
      return new Filter(input, rewrite.apply(condition));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Project(Plan input, List<Assignment> assignments) implements Unary {
    /** Just these columns of the input, in this order. */
    public static Plan keep(Plan input, List<Column> columns) {
      return input.columns().equals(columns)
          ? input
          : new Project(input, columns.stream().map(Assignment::keep).toList());
    }

    /** All of the input's columns, and some more. */
    public static Plan extend(Plan input, List<Assignment> more) {
      List<Assignment> kept = input.columns().stream().map(Assignment::keep).toList();
      return more.isEmpty() ? input : new Project(input, concat(kept, more));
    }

    @Override
    public List<Column> columns() {
      return assignments.stream().map(Assignment::column).toList();
    }

    @Override
    public Project withInput(Plan input) {
      return new Project(input, assignments);
    }

    @Override
    public Project mapExpressions(UnaryOperator<Expr> rewrite) {
      List<Assignment> rewritten = new ArrayList<>(assignments.size());
      for (Assignment each : assignments) {
        rewritten.add(new Assignment(each.column(), rewrite.apply(each.value())));
      }
      return new Project(input, rewritten);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * Pairs rows whose keys are equal and that pass {@code filter}; with no keys, every pair is
   * tried.
   *
   * @param mark present for {@link JoinKind#MARK} alone
   */
  record Join(
      JoinKind kind,
      Plan left,
      Plan right,
      List<JoinKey> keys,
      Expr filter,
      @Nullable Mark mark,
      JoinMethod method)
      implements Plan {
    public static Join of(JoinKind kind, Plan left, Plan right, Expr filter) {
      return new Join(kind, left, right, List.of(), filter, null, JoinMethod.BUILD_RIGHT);
    }

    @Override
    public List<Column> columns() {
      if (mark != null) {
        return concat(left.columns(), List.of(mark.column()));
      }
      return kind.returnsRight() ? concat(left.columns(), right.columns()) : left.columns();
    }

    @Override
    public List<Plan> inputs() {
      return List.of(left, right);
    }

    @Override
    public Join withInputs(List<Plan> inputs) {
      return new Join(kind, inputs.get(0), inputs.get(1), keys, filter, mark, method);
    }

    @Override
    public Join mapExpressions(UnaryOperator<Expr> rewrite) {
      Mark rewritten = mark == null ? null : new Mark(mark.column(), rewrite.apply(mark.test()));
      return new Join(kind, left, right, keys, rewrite.apply(filter), rewritten, method);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Which rows a join returns. */
  enum JoinKind {
    INNER,
    LEFT,
    FULL,
    /** Left rows with a match. */
    SEMI,
    /** Left rows with no match. */
    ANTI,
    /** Every left row once, with a {@link Mark}. */
    MARK,
    /** As {@link #LEFT}, but a second match is error {@code 21000}: a scalar subquery. */
    SINGLE;

    public boolean returnsRight() {
      return this != SEMI && this != ANTI && this != MARK;
    }
  }

  /** How a join runs. Every kind can build either side. */
  enum JoinMethod {
    BUILD_RIGHT,
    BUILD_LEFT,
    /** The right side reads the left's columns, and runs again for each left row. Never FULL. */
    LATERAL
  }

  /** Two columns of one type that must be equal. */
  record JoinKey(Column left, Column right, boolean nullsMatch) {}

  /**
   * The three-valued {@code OR} of {@code test} over a left row's matches, false if there are none.
   * {@code EXISTS} tests {@code TRUE}; {@code IN} tests {@code left = right}, which is hashed.
   */
  record Mark(Column column, Expr test) {}

  /** A row for each group: the keys, then the results. With no keys there is always one row. */
  record Aggregate(Plan input, List<Column> keys, List<AggregateCall> calls) implements Unary {
    @Override
    public List<Column> columns() {
      return concat(keys, calls.stream().map(AggregateCall::output).toList());
    }

    public Set<Column> columnsRead() {
      Set<Column> read = new LinkedHashSet<>(keys);
      calls.forEach(call -> call.addColumnsRead(read));
      return read;
    }

    @Override
    public Aggregate withInput(Plan input) {
      return new Aggregate(input, keys, calls);
    }

    @Override
    public Aggregate mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * Groups by several sets of keys in one pass: the keys, the set's position, then the results. A
   * key is null in the sets that lack it. An empty set always has one row.
   *
   * @param keys new columns, each assigned an input column
   * @param sets positions in {@code keys}
   */
  record GroupingSets(
      Plan input,
      List<Assignment> keys,
      List<Set<Integer>> sets,
      Column setIndex,
      List<AggregateCall> calls)
      implements Unary {
    @Override
    public List<Column> columns() {
      List<Column> grouped =
          concat(keys.stream().map(Assignment::column).toList(), List.of(setIndex));
      return concat(grouped, calls.stream().map(AggregateCall::output).toList());
    }

    public Set<Column> columnsRead() {
      Set<Column> read = new LinkedHashSet<>();
      keys.forEach(key -> Exprs.addColumns(key.value(), read));
      calls.forEach(call -> call.addColumnsRead(read));
      return read;
    }

    @Override
    public GroupingSets withInput(Plan input) {
      return new GroupingSets(input, keys, sets, setIndex, calls);
    }

    @Override
    public GroupingSets mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The input's columns, then one for each call. */
  record Window(Plan input, List<Column> partition, List<SortKey> order, List<WindowCall> calls)
      implements Unary {
    @Override
    public List<Column> columns() {
      return concat(input.columns(), calls.stream().map(call -> call.call().output()).toList());
    }

    public Set<Column> columnsRead() {
      Set<Column> read = new LinkedHashSet<>(partition);
      order.forEach(key -> read.add(key.column()));
      calls.forEach(call -> call.addColumnsRead(read));
      return read;
    }

    @Override
    public Window withInput(Plan input) {
      return new Window(input, partition, order, calls);
    }

    @Override
    public Window mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  record Sort(Plan input, List<SortKey> keys) implements Unary {

    @Override
    public Sort withInput(Plan input) {
      return new Sort(input, keys);
    }

    @Override
    public Sort mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Both are {@code BIGINT} and read no input column; a null count means all rows. */
  record Limit(Plan input, Expr offset, Expr count) implements Unary {

    @Override
    public Limit withInput(Plan input) {
      return new Limit(input, offset, count);
    }

    @Override
    public Limit mapExpressions(UnaryOperator<Expr> rewrite) {
      return new Limit(input, rewrite.apply(offset), rewrite.apply(count));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Each input's columns line up with these, by position and type. */
  record UnionAll(List<Plan> inputs, List<Column> columns) implements Plan {

    @Override
    public UnionAll withInputs(List<Plan> inputs) {
      return new UnionAll(inputs, columns);
    }

    @Override
    public UnionAll mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * Repeats each input row for the elements of its lists and maps, shorter ones padded with nulls.
   *
   * @param elements a column for each list, and two for each map
   * @param ordinality a {@code BIGINT} that counts from 1
   */
  record Unnest(
      Plan input, List<Column> collections, List<Column> elements, @Nullable Column ordinality)
      implements Unary {
    @Override
    public List<Column> columns() {
      return concat(
          concat(input.columns(), elements), ordinality == null ? List.of() : List.of(ordinality));
    }

    @Override
    public Unnest withInput(Plan input) {
      return new Unnest(input, collections, elements, ordinality);
    }

    @Override
    public Unnest mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Runs {@code definition} once, and then {@code body}, which may {@link Reread} it. */
  record Share(int id, Plan definition, Plan body) implements Plan {
    @Override
    public List<Column> columns() {
      return body.columns();
    }

    @Override
    public List<Plan> inputs() {
      return List.of(definition, body);
    }

    @Override
    public Share withInputs(List<Plan> inputs) {
      return new Share(id, inputs.get(0), inputs.get(1));
    }

    @Override
    public Share mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * The rows of {@code seed}, then of {@code step} again and again until it adds none. The step
   * {@link Reread}s the rows of the round before. Both line up with {@code columns} by position.
   */
  record Recursive(int id, Plan seed, Plan step, boolean distinct, List<Column> columns)
      implements Plan {
    @Override
    public List<Plan> inputs() {
      return List.of(seed, step);
    }

    @Override
    public Recursive withInputs(List<Plan> inputs) {
      return new Recursive(id, inputs.get(0), inputs.get(1), distinct, columns);
    }

    @Override
    public Recursive mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The columns at positions {@code fields} of the nearest enclosing operator with this id. */
  record Reread(int id, List<Integer> fields, List<Column> columns) implements Leaf {

    @Override
    public Reread mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Hands every input row to the sink, then returns one row: their number, a {@code BIGINT}. */
  record Write(Plan input, RowSink sink, Column count) implements Unary {
    @Override
    public List<Column> columns() {
      return List.of(count);
    }

    @Override
    public Write withInput(Plan input) {
      return new Write(input, sink, count);
    }

    @Override
    public Write mapExpressions(UnaryOperator<Expr> rewrite) {
      return this;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  private static <T> List<T> concat(Collection<T> first, Collection<T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }
}
