package dev.anabranch.planner.translate;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Expr.Literal;
import dev.anabranch.planner.translate.expression.Expressions;
import dev.anabranch.planner.translate.expression.Identifiers;
import dev.anabranch.planner.translate.expression.Syntax;
import dev.anabranch.planner.translate.scope.FromNames;
import dev.anabranch.planner.translate.scope.NamedColumn;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Field;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlStarReplace;
import org.jspecify.annotations.Nullable;

/** The items of a select list, with stars expanded, which other clauses may name or number. */
final class SelectList implements Scope.Aliases {
  private static final int MAX_COLUMNS = 10_000;

  /** Either an expression that is still to be bound, or a value that a star stands for. */
  private record Item(@Nullable String alias, @Nullable SqlNode node, @Nullable Expr value) {}

  private final List<Item> items = new ArrayList<>();

  SelectList(SqlNodeList written, Scope scope) {
    for (SqlNode node : written) {
      if (node instanceof SqlIdentifier star && star.isStar()) {
        items.addAll(expand(star, scope));
      } else if (node instanceof SqlStarExclude star) {
        List<Item> expanded = expand(star.getStarIdentifier(), scope);
        star.getExcludeList()
            .forEach(name -> expanded.remove(position(expanded, (SqlIdentifier) name, scope)));
        items.addAll(expanded);
      } else if (node instanceof SqlStarReplace star) {
        List<Item> expanded = expand(star.getStarIdentifier(), scope);
        star.getReplaceList()
            .forEach(
                as -> expanded.set(position(expanded, ((SqlCall) as).operand(1), scope), item(as)));
        items.addAll(expanded);
      } else {
        items.add(item(node));
      }
    }
    if (items.isEmpty()) {
      throw SqlState.SYNTAX_ERROR.error(
          "* stands for no column here. Add a FROM clause, or name a value.");
    } else if (items.size() > MAX_COLUMNS) {
      throw SqlState.TOO_MANY_COLUMNS.error("A query may select at most %d columns.", MAX_COLUMNS);
    }
  }

  private static Item item(SqlNode node) {
    return node.getKind() == SqlKind.AS && node instanceof SqlCall as
        ? new Item(Labels.of(as), as.operand(0), null)
        : new Item(null, node, null);
  }

  private static List<Item> expand(SqlIdentifier star, Scope scope) {
    List<String> qualifier = star.names.subList(0, star.names.size() - 1);
    List<NamedColumn> columns = scope.names().columns();
    List<Item> expanded = new ArrayList<>();
    if (!qualifier.isEmpty()) {
      FromNames.Table table = scope.names().table(qualifier);
      if (table == null) {
        Expr struct = Identifiers.struct(star.skipLast(1), scope);
        for (Field field : struct.type().fields()) {
          expanded.add(new Item(field.name(), null, new Expr.GetField(struct, expanded.size())));
        }
        return expanded;
      }
      columns = table.columns();
    }
    FromNames.visible(columns)
        .forEach(column -> expanded.add(new Item(column.name(), null, column.column())));
    return expanded;
  }

  private static int position(List<Item> expanded, SqlIdentifier name, Scope scope) {
    int position =
        expanded.stream().map(Item::value).toList().indexOf(Expressions.bind(name, scope));
    if (position < 0) {
      throw SqlState.UNKNOWN_COLUMN.error(
          "The * has no column '%s' to leave out or replace.", Labels.of(name));
    }
    return position;
  }

  int size() {
    return items.size();
  }

  Expr bind(int position, Scope scope) {
    Item item = items.get(position);
    return item.node() == null
        ? requireNonNull(item.value())
        : Expressions.bind(item.node(), scope.with(Scope.Aliases.NONE));
  }

  /** Whether an item differs from row to row without an aggregate or a window function. */
  boolean isPlain(int position) {
    SqlNode node = items.get(position).node();
    return node == null || Syntax.isPerRow(node);
  }

  /** The result's column for an item whose value this is. */
  NamedColumn describe(int position, Expr bound, Scope scope) {
    Item item = items.get(position);
    Expr value = scope.finish(bound);
    NamedColumn source = value instanceof Column column ? scope.names().describe(column) : null;
    String label = item.alias();
    if (label == null) {
      SqlNode node = requireNonNull(item.node());
      label = source != null && node instanceof SqlIdentifier ? source.name() : Labels.of(node);
    }
    if (source != null) {
      return new NamedColumn(label, source.column(), source.nullable(), source.origin(), false);
    }
    boolean nullable = !(value instanceof Literal literal && literal.value() != null);
    return new NamedColumn(label, new Column(label, value.type()), nullable, null, false);
  }

  /** The position of the item with this alias, or -1. */
  int positionOf(String alias) {
    int found = -1;
    for (int i = 0; i < items.size(); i++) {
      if (alias.equalsIgnoreCase(items.get(i).alias())) {
        if (found >= 0) {
          throw ambiguous(alias);
        }
        found = i;
      }
    }
    return found;
  }

  static AnabranchException ambiguous(String name) {
    return SqlState.AMBIGUOUS_NAME.error(
        "Several items of the select list are called '%s'. Rename one.", name);
  }

  /** The position that an integer literal stands for in {@code clause}; -1 for any other node. */
  static int ordinal(SqlNode node, int size, String clause) {
    if (!(node instanceof SqlNumericLiteral number) || !number.isInteger()) {
      return -1;
    }
    BigDecimal value = number.getValueAs(BigDecimal.class);
    if (value.signum() <= 0 || value.compareTo(BigDecimal.valueOf(size)) > 0) {
      throw SqlState.INVALID_COLUMN_REFERENCE.error(
          "%s %s is not a position in the select list, which runs from 1 to %d.",
          clause, value, size);
    }
    return value.intValue() - 1;
  }

  @Override
  public @Nullable Expr find(String name, Scope scope) {
    int position = positionOf(name);
    return position < 0 ? null : bind(position, scope);
  }
}
