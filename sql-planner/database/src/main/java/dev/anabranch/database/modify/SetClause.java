package dev.anabranch.database.modify;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.syntax.Dml;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.compiler.translate.PlanBuilder;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A bound {@code SET}.
 *
 * @param row the new value of every column
 * @param assigned the positions of those that it names
 */
public record SetClause(List<Expr> row, Set<Integer> assigned) {
  /** Binds values over {@code rows}; they will be used only where {@code guard} is true. */
  public static SetClause bind(
      List<Dml.Assignment> assignments,
      TargetTable target,
      List<Column> old,
      PlanBuilder rows,
      Expr guard) {
    return bind(assignments, target, old, (value, part) -> rows.assign(value, part, guard));
  }

  /** Binds each value with {@code assign}. */
  public static SetClause bind(
      List<Dml.Assignment> assignments,
      TargetTable target,
      List<Column> old,
      BiFunction<ParsedExpression, Target, Expr> assign) {
    List<Expr> row = new ArrayList<>(old.subList(0, target.width()));
    Set<Integer> assigned = new HashSet<>();
    List<String> seen = new ArrayList<>();
    for (Dml.Assignment assignment : assignments) {
      List<String> path = withoutQualifier(assignment.column(), target);
      requireNew(path, seen);
      int position = target.position(path.get(0));
      assigned.add(position);
      row.set(
          position,
          replace(
              row.get(position),
              target.defaults().target(position),
              path.subList(1, path.size()),
              part -> assign.apply(assignment.value(), part)));
    }
    return new SetClause(row, assigned);
  }

  private static List<String> withoutQualifier(List<String> path, TargetTable target) {
    String first = path.get(0);
    boolean qualified =
        path.size() > 1
            && Names.same(first, requireNonNullElse(target.alias(), target.table().entry().name()))
            && target.table().columns().stream()
                .noneMatch(
                    column ->
                        Names.same(column.name(), first)
                            && column.type().kind() == TypeKind.STRUCT);
    return qualified ? path.subList(1, path.size()) : path;
  }

  private static void requireNew(List<String> path, List<String> seen) {
    String spelling = Names.fold(String.join("\0", path)) + "\0";
    if (seen.stream().anyMatch(other -> other.startsWith(spelling) || spelling.startsWith(other))) {
      throw SqlState.SYNTAX_ERROR.error(
          "The column '%s' is set twice. Keep one assignment.", String.join(".", path));
    }
    seen.add(spelling);
  }

  /** {@code current} with the part at {@code path} replaced. */
  private static Expr replace(
      Expr current, Target whole, List<String> path, Function<Target, Expr> value) {
    if (path.isEmpty()) {
      return value.apply(whole);
    }
    DataType type = whole.type();
    List<Field> fields = type.kind() == TypeKind.STRUCT ? type.fields() : List.of();
    if (fields.stream().noneMatch(field -> Names.same(field.name(), path.get(0)))) {
      throw SqlState.UNKNOWN_COLUMN.error(
          "'%s', of type %s, has no field '%s'.", whole.name(), type, path.get(0));
    }
    List<Expr> parts = new ArrayList<>();
    for (Field field : fields) {
      Expr part = new Expr.GetField(current, parts.size());
      if (Names.same(field.name(), path.get(0))) {
        Target inner =
            new Target(
                whole.name() + "." + field.name(), field.type(), () -> Exprs.nullOf(field.type()));
        part = replace(part, inner, path.subList(1, path.size()), value);
      }
      parts.add(part);
    }
    return new Expr.Call("row", parts, type);
  }
}
