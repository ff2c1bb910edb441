package dev.anabranch.engine.plan;

import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.source.RowSink;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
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

  default List<Plan> inputs() {
    return List.of();
  }

  /** An operator with one input, whose columns it passes on unless it says otherwise. */
  sealed interface Unary extends Plan {
    Plan input();

    @Override
    default List<Column> columns() {
      return input().columns();
    }

    @Override
    default List<Plan> inputs() {
      return List.of(input());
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
  record Scan(RowSource source, List<Integer> fields, List<Column> columns) implements Plan {}

  /** The values from {@code start} through {@code stop}: numbers, or times by an interval. */
  record Series(Expr start, Expr stop, Expr step, Column column) implements Plan {
    @Override
    public List<Column> columns() {
      return List.of(column);
    }
  }

  /** Directly above a {@link Scan}, it prunes files and runs before other columns are decoded. */
  record Filter(Plan input, Expr condition) implements Unary {}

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
  }

  /** The input's columns, then one for each call. */
  record Window(Plan input, List<Column> partition, List<SortKey> order, List<WindowCall> calls)
      implements Unary {
    @Override
    public List<Column> columns() {
      return concat(input.columns(), calls.stream().map(call -> call.call().output()).toList());
    }
  }

  record Sort(Plan input, List<SortKey> keys) implements Unary {}

  /** Both are {@code BIGINT} and read no input column; a null count means all rows. */
  record Limit(Plan input, Expr offset, Expr count) implements Unary {}

  /** Each input's columns line up with these, by position and type. */
  record UnionAll(List<Plan> inputs, List<Column> columns) implements Plan {}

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
  }

  /** The columns at positions {@code fields} of the nearest enclosing operator with this id. */
  record Reread(int id, List<Integer> fields, List<Column> columns) implements Plan {}

  /** Hands every input row to the sink, then returns one row: their number, a {@code BIGINT}. */
  record Write(Plan input, RowSink sink, Column count) implements Unary {
    @Override
    public List<Column> columns() {
      return List.of(count);
    }
  }

  private static <T> List<T> concat(Collection<T> first, Collection<T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }
}
