package dev.anabranch.compiler.translate.scope;

import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.Assignment;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A translated query. Its plan has exactly these columns, in this order. */
public record TranslatedQuery(Plan plan, List<NamedColumn> columns) {
  /** A row with no columns: what a query without {@code FROM} reads. */
  public static Plan oneRow() {
    Batch row = new Batch(new Vector[0], 1);
    return scan(new BatchSource("one row", List.of(), List.of(row)));
  }

  /** All of a source's fields, as new columns of their names. */
  public static Plan scan(RowSource source) {
    List<Column> columns =
        source.fields().stream().map(field -> new Column(field.name(), field.type())).toList();
    return new Plan.Scan(source, IntStream.range(0, columns.size()).boxed().toList(), columns);
  }

  /** A plan whose columns keep their own names. */
  public static TranslatedQuery of(Plan plan) {
    return new TranslatedQuery(plan, plan.columns().stream().map(NamedColumn::of).toList());
  }

  public List<DataType> types() {
    return columns.stream().map(NamedColumn::type).toList();
  }

  /** The same rows from an operator that introduces columns of its own. */
  public TranslatedQuery heldIn(Plan other) {
    List<Column> held = other.columns();
    return new TranslatedQuery(
        other,
        IntStream.range(0, held.size()).mapToObj(i -> columns.get(i).heldIn(held.get(i))).toList());
  }

  /** Gives the first columns these names, as the column list after {@code owner} does. */
  public TranslatedQuery renamed(List<String> names, String owner) {
    return new TranslatedQuery(plan, FromNames.renamed(columns, names, owner));
  }

  /** Projects each column through a function of its position and its value. */
  public TranslatedQuery map(BiFunction<Integer, Column, Expr> change) {
    List<Assignment> assignments = new ArrayList<>();
    boolean changed = false;
    for (NamedColumn named : columns) {
      Expr value = change.apply(assignments.size(), named.column());
      boolean same = value == named.column();
      assignments.add(
          new Assignment(same ? named.column() : new Column(named.name(), value.type()), value));
      changed |= !same;
    }
    return changed ? heldIn(new Plan.Project(plan, assignments)) : this;
  }

  public TranslatedQuery convertedTo(List<DataType> types) {
    return map((position, column) -> Exprs.cast(column, types.get(position)));
  }
}
