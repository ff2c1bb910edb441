package dev.anabranch.database.constraint;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.validate.Literals;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.function.Failures;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A unique index on expressions or on some of the rows, or one in which nulls are equal.
 * Thread-safe.
 */
public final class ComputedKey {
  private final Constraint.Computed stored;
  private final List<Integer> read;
  private final List<Column> input = new ArrayList<>();
  private final List<Expr> parts;
  private final Expr where;
  private final SharedEvaluator evaluator;

  private ComputedKey(Constraint.Computed stored, VersionedTable table, Binder binder) {
    this.stored = stored;
    this.read = TableRows.positions(table, stored.fieldIds());
    read.forEach(
        at ->
            input.add(
                new Column(
                    stored.columnNames().get(input.size()), table.columns().get(at).type())));
    this.parts =
        stored.parts().stream()
            .map(sql -> binder.bindExpression(Parser.expression(sql), input))
            .toList();
    this.where =
        stored.where() == null
            ? Exprs.TRUE
            : binder.bindCondition(Parser.expression(stored.where()), input);
    List<Column> row = TableRows.newColumns(table);
    this.evaluator = new SharedEvaluator(valueOf(row), read.stream().map(row::get).toList());
  }

  public static List<ComputedKey> allOf(VersionedTable table, EvaluationContext context) {
    return table.definition().computedKeys().stream()
        .map(key -> new ComputedKey(key, table, new Binder(new EmptyNamespace(context), List.of())))
        .toList();
  }

  public String name() {
    return stored.name();
  }

  /** The positions of the columns that it reads. */
  public List<Integer> read() {
    return read;
  }

  private Expr over(Expr expression, List<? extends Expr> row) {
    Map<Column, Expr> values = new HashMap<>();
    read.forEach(position -> values.put(input.get(values.size()), row.get(position)));
    return Exprs.substitute(expression, values);
  }

  /**
   * Whether it is the index on these expressions, and covers every row for which the conditions
   * hold.
   */
  public boolean matches(List<Expr> key, List<Expr> conditions, List<Column> row) {
    return Set.copyOf(key).equals(Set.copyOf(parts.stream().map(part -> over(part, row)).toList()))
        && (stored.where() == null || conditions.containsAll(Exprs.conjuncts(over(where, row))));
  }

  /** One value that is equal for two rows just if they collide, and null for a row that cannot. */
  public Expr valueOf(List<? extends Expr> row) {
    List<Expr> values = parts.stream().map(part -> over(part, row)).toList();
    Expr whole = Functions.call("row", values);
    Expr counts =
        stored.nullsDistinct()
            ? Exprs.and(values.stream().map(value -> Exprs.test("is not null", value)).toList())
            : Exprs.TRUE;
    Expr nothing = Exprs.nullOf(whole.type());
    // The parts may fail on rows that the condition leaves out.
    return new Expr.Case(
        List.of(
            over(where, row),
            new Expr.Case(List.of(counts, whole, nothing), whole.type()),
            nothing),
        whole.type());
  }

  /** The {@link #valueOf} of rows that have the columns which it {@linkplain #read reads}. */
  public Vector values(Batch rows, EvaluationContext context) {
    Vector values = new Vector(evaluator.type());
    evaluator.appendTo(values, rows, context);
    return values;
  }

  /**
   * The condition of a join between rows that collide. It names plain columns apart, for their
   * index.
   */
  public Expr collide(List<Column> left, List<Column> right) {
    List<Expr> tests = new ArrayList<>();
    for (Expr part : parts) {
      if (part instanceof Column && stored.nullsDistinct()) {
        tests.add(Exprs.test("=", over(part, left), over(part, right)));
      }
    }
    tests.add(Exprs.test("=", valueOf(left), valueOf(right)));
    return Exprs.and(tests);
  }

  /**
   * Fails if two of the table's rows collide. With {@code arrived}, only if one of them is among
   * those.
   */
  public void verify(VersionedTable table, @Nullable Plan arrived, QueryContext context) {
    Plan rows = TableRows.scan(table, context);
    Plan near =
        arrived == null
            ? rows
            : Plan.Join.of(
                Plan.JoinKind.SEMI, rows, arrived, collide(rows.columns(), arrived.columns()));
    Expr value = valueOf(rows.columns());
    Column key = new Column("key", value.type());
    Column count = new Column("count", DataType.BIGINT);
    Plan keys =
        new Plan.Filter(
            new Plan.Project(near, List.of(new Plan.Assignment(key, value))),
            Exprs.test("is not null", key));
    Plan repeated =
        new Plan.Filter(
            new Plan.Aggregate(keys, List.of(key), List.of(AggregateCall.of(count, "count"))),
            Exprs.test(">", count, Literals.bigint(1)));
    try (BatchStream batches =
        context.run(new Plan.Limit(repeated, Literals.bigint(0), Literals.bigint(1)))) {
      Batch first = batches.next();
      if (first != null) {
        Vector found = first.column(0).flat();
        String values =
            IntStream.range(0, parts.size())
                .mapToObj(
                    i ->
                        String.valueOf(
                            ValueText.of(found.child(i), 0, context.evaluation().zone())))
                .collect(joining(", "));
        throw SqlState.DUPLICATE_KEY.error(
            "The key (%s)=(%s) would be in %s twice, against its unique key '%s'.",
            String.join(", ", stored.parts()), Failures.shorten(values), table.name(), name());
      }
    }
  }
}
