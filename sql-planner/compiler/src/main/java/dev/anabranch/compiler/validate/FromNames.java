package dev.anabranch.compiler.validate;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The names that a {@code FROM} clause brings in.
 *
 * @param columns what a name without a table finds, in the order of {@code *}
 */
public record FromNames(List<NamedColumn> columns, List<Table> tables) {
  public static final FromNames NONE = new FromNames(List.of(), List.of());

  /**
   * One item of the clause.
   *
   * @param path its alias; or its catalog, schema and name; or nothing
   */
  public record Table(List<String> path, List<NamedColumn> columns, List<Column> primaryKey) {
    private boolean isCalled(List<String> typed) {
      int skipped = path.size() - typed.size();
      boolean same = skipped >= 0;
      for (int i = 0; same && i < typed.size(); i++) {
        same = path.get(skipped + i).equalsIgnoreCase(typed.get(i));
      }
      boolean catalogAndName = skipped == 1 && typed.size() == 2;
      return same
          || (catalogAndName
              && Names.same(path.get(0), typed.get(0))
              && Names.same(path.get(2), typed.get(1)));
    }
  }

  public static FromNames of(
      List<String> path, List<NamedColumn> columns, List<Column> primaryKey) {
    return new FromNames(columns, List.of(new Table(path, columns, primaryKey)));
  }

  /** All the columns as one table's, the first of them renamed. */
  public FromNames aliased(String alias, List<String> columnNames) {
    List<Column> key = tables.size() == 1 ? tables.get(0).primaryKey() : List.of();
    return of(List.of(alias), renamed(columns, columnNames, alias), key);
  }

  public static List<NamedColumn> renamed(
      List<NamedColumn> columns, List<String> names, String owner) {
    if (names.isEmpty()) {
      return columns;
    }
    List<NamedColumn> renamed = new ArrayList<>();
    int used = 0;
    for (NamedColumn column : columns) {
      renamed.add(
          column.hidden() || used == names.size() ? column : column.renamed(names.get(used++)));
    }
    if (used < names.size()) {
      throw SqlState.INVALID_COLUMN_REFERENCE.error(
          "'%s' has %d columns, but %d names are given for them.", owner, used, names.size());
    }
    return renamed;
  }

  /** The names of both sides of a join. */
  public FromNames and(FromNames right) {
    for (Table added : right.tables) {
      for (Table table : tables) {
        if (!added.path().isEmpty()
            && table.path().size() == added.path().size()
            && table.isCalled(added.path())) {
          throw SqlState.DUPLICATE_ALIAS.error(
              "The name '%s' appears twice in FROM. Give one of them an alias.",
              added.path().get(added.path().size() - 1));
        }
      }
    }
    return new FromNames(concat(columns, right.columns), concat(tables, right.tables));
  }

  /** These names on the side of an outer join that is padded with nulls. */
  public FromNames orNull() {
    return new FromNames(
        orNull(columns),
        tables.stream()
            .map(table -> new Table(table.path(), orNull(table.columns()), table.primaryKey()))
            .toList());
  }

  private static List<NamedColumn> orNull(List<NamedColumn> columns) {
    return columns.stream().map(NamedColumn::orNull).toList();
  }

  /** The same names for other columns. */
  public FromNames heldIn(Map<Column, Column> others) {
    UnaryOperator<List<NamedColumn>> move =
        all ->
            all.stream()
                .map(named -> named.heldIn(requireNonNull(others.get(named.column()))))
                .toList();
    return new FromNames(
        move.apply(columns),
        tables.stream()
            .map(
                table ->
                    new Table(
                        table.path(),
                        move.apply(table.columns()),
                        table.primaryKey().stream()
                            .map(key -> requireNonNull(others.get(key)))
                            .toList()))
            .toList());
  }

  public @Nullable Table table(List<String> typed) {
    Table found = null;
    for (Table table : tables) {
      if (table.isCalled(typed)) {
        if (found != null) {
          throw SqlState.AMBIGUOUS_NAME.error(
              "The table name '%s' is ambiguous. Give the tables aliases.",
              String.join(".", typed));
        }
        found = table;
      }
    }
    return found;
  }

  /** The one column of that name, if any. */
  public static @Nullable NamedColumn find(List<NamedColumn> columns, String name) {
    List<NamedColumn> found = columns.stream().filter(column -> column.isCalled(name)).toList();
    if (found.size() > 1) {
      throw SqlState.AMBIGUOUS_NAME.error(
          "Several columns are called '%s'. Use aliases to tell them apart.", name);
    }
    return found.isEmpty() ? null : found.get(0);
  }

  /**
   * The columns that are functionally dependent on these: those of each table whose whole primary
   * key is among them.
   */
  public List<NamedColumn> determinedBy(Set<? extends Expr> keys) {
    return tables.stream()
        .filter(table -> !table.primaryKey().isEmpty() && keys.containsAll(table.primaryKey()))
        .flatMap(table -> table.columns().stream())
        .toList();
  }

  /** How a plan's column is known here, if it is. */
  public @Nullable NamedColumn describe(Column column) {
    NamedColumn found = describe(columns, column);
    for (int i = 0; found == null && i < tables.size(); i++) {
      found = describe(tables.get(i).columns(), column);
    }
    return found;
  }

  public static @Nullable NamedColumn describe(List<NamedColumn> columns, Column column) {
    for (NamedColumn named : columns) {
      if (named.column() == column) {
        return named;
      }
    }
    return null;
  }

  public static List<NamedColumn> visible(List<NamedColumn> columns) {
    return columns.stream().filter(column -> !column.hidden()).toList();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
