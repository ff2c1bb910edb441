package dev.anabranch.database.modify;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.database.constraint.ComputedKey;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * The keys whose conflicts an {@code ON CONFLICT} handles. A duplicate of any other key is still an
 * error.
 */
public record Arbiters(List<UniqueKey> keys, List<ComputedKey> computed) {
  public static Arbiters of(Dml.OnConflict clause, TargetTable target) {
    Arbiters all = new Arbiters(target.rules().keys(), target.rules().computedKeys());
    String name = target.table().name();
    String constraint = clause.constraint();
    if (constraint != null) {
      return all.first(
              key -> Names.same(key.name(), constraint), key -> Names.same(key.name(), constraint))
          .orElseThrow(
              () ->
                  SqlState.UNKNOWN_OBJECT.error(
                      "%s has no primary key or unique constraint '%s'.", name, constraint));
    } else if (clause.key().isEmpty()) {
      if (!clause.assignments().isEmpty() && all.collisions().size() != 1) {
        throw SqlState.SYNTAX_ERROR.error(
            "%s has %d keys. Name the columns of one: ON CONFLICT (columns) DO UPDATE.",
            name, all.collisions().size());
      }
      return all;
    }
    List<Column> row = TableRows.newColumns(target.table());
    Binder binder = target.context().newBinder();
    List<Expr> wanted =
        clause.key().stream()
            .map(
                part ->
                    part.asColumn()
                        .<Expr>map(column -> row.get(target.position(column)))
                        .orElseGet(() -> binder.bindExpression(part, row)))
            .toList();
    List<Expr> conditions =
        clause.covering() == null
            ? List.of()
            : Exprs.conjuncts(binder.bindCondition(clause.covering(), row));
    return all.first(
            key -> Set.copyOf(key.of(row)).equals(Set.copyOf(wanted)),
            key -> key.matches(wanted, conditions, row))
        .orElseThrow(
            () ->
                SqlState.INVALID_STATEMENT.error(
                    "%s has no primary key or unique constraint on (%s), which ON CONFLICT needs. Add one, or use MERGE INTO. For a partial index, repeat its WHERE.",
                    name,
                    clause.key().stream()
                        .map(part -> part.asColumn().orElse("..."))
                        .collect(joining(", "))));
  }

  private Optional<Arbiters> first(Predicate<UniqueKey> plain, Predicate<ComputedKey> other) {
    return keys.stream()
        .filter(plain)
        .findFirst()
        .map(key -> new Arbiters(List.of(key), List.of()))
        .or(
            () ->
                computed.stream()
                    .filter(other)
                    .findFirst()
                    .map(key -> new Arbiters(List.of(), List.of(key))));
  }

  /** For each key, the condition that two whole rows have the same value of it. */
  List<BiFunction<List<Column>, List<Column>, Expr>> collisions() {
    List<BiFunction<List<Column>, List<Column>, Expr>> all = new ArrayList<>();
    keys.forEach(
        key ->
            all.add(
                (left, right) ->
                    Exprs.and(
                        key.positions().stream()
                            .map(i -> Exprs.test("=", left.get(i), right.get(i)))
                            .toList())));
    computed.forEach(key -> all.add(key::collide));
    return all;
  }
}
