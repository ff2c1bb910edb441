package dev.anabranch.planner.translate.expression;

import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.planner.translate.scope.Correlation;
import dev.anabranch.planner.translate.scope.FromNames;
import dev.anabranch.planner.translate.scope.NamedColumn;
import dev.anabranch.planner.translate.scope.Scope;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Resolves names in expressions, from the innermost query outwards. */
public final class Identifiers {
  private static final int LONGEST_TABLE_PATH = 3;
  private static final Map<String, String> CONTEXT_VARIABLES =
      Map.of(
          "current_date", "current_date",
          "current_time", "localtime",
          "current_timestamp", "current_timestamp",
          "localtime", "localtime",
          "localtimestamp", "localtimestamp",
          "current_user", "current_user",
          "session_user", "current_user",
          "user", "current_user",
          "current_schema", "current_schema",
          "current_catalog", "current_catalog");

  private Identifiers() {}

  static Expr bind(SqlIdentifier identifier, Scope scope) {
    if (identifier.isStar()) {
      throw SqlState.SYNTAX_ERROR.error(
          "* may only be an item of the select list, or in count(*).");
    }
    List<String> name = identifier.names;
    Expr found = find(name, scope);
    if (found != null) {
      return found;
    }
    String variable = name.size() == 1 ? CONTEXT_VARIABLES.get(Names.fold(name.get(0))) : null;
    if (variable != null && !identifier.isComponentQuoted(0)) {
      return Functions.call(variable);
    }
    FromNames.Table table = scope.names().table(name);
    if (table == null) {
      throw unknown(identifier, scope);
    }
    List<NamedColumn> columns = FromNames.visible(table.columns());
    return NestedValues.struct(
        columns.stream().map(NamedColumn::name).toList(),
        columns.stream().<Expr>map(NamedColumn::column).toList());
  }

  /** The struct before {@code .*}. */
  public static Expr struct(SqlIdentifier name, Scope scope) {
    Expr found = find(name.names, scope);
    if (found == null || found.type().kind() != TypeKind.STRUCT) {
      throw SqlState.UNKNOWN_TABLE.error(
          "There is no table, alias or struct '%s' to take * from.", String.join(".", name.names));
    }
    return found;
  }

  private static @Nullable Expr find(List<String> name, Scope scope) {
    Expr found = findColumn(name, scope.names());
    if (found == null && name.size() == 1) {
      found = scope.aliases().find(name.get(0), scope.with(Scope.Aliases.NONE));
    }
    Correlation outer = scope.environment().outer();
    if (found != null || outer == null || tableOf(name, scope.names()) != null) {
      return found;
    }
    found = find(name, outer.outside().with(Scope.Aliases.NONE));
    return found == null ? null : outer.carry(found);
  }

  /** The longest table name that fits wins; what follows the column's name picks struct fields. */
  static @Nullable Expr findColumn(List<String> name, FromNames names) {
    for (int parts = Math.min(name.size() - 1, LONGEST_TABLE_PATH); parts >= 0; parts--) {
      FromNames.Table table = parts == 0 ? null : names.table(name.subList(0, parts));
      List<NamedColumn> candidates =
          parts == 0 ? names.columns() : table == null ? List.of() : table.columns();
      NamedColumn column = FromNames.find(candidates, name.get(parts));
      if (column != null && (parts + 1 == name.size() || column.type().kind() == TypeKind.STRUCT)) {
        Expr value = column.column();
        for (String field : name.subList(parts + 1, name.size())) {
          value = NestedValues.field(value, field);
        }
        return value;
      }
    }
    return null;
  }

  private static FromNames.@Nullable Table tableOf(List<String> name, FromNames names) {
    return name.size() == 1 ? null : names.table(name.subList(0, name.size() - 1));
  }

  private static AnabranchException unknown(SqlIdentifier identifier, Scope innermost) {
    List<String> name = identifier.names;
    String column = name.get(name.size() - 1);
    String qualifier = String.join(".", name.subList(0, name.size() - 1));
    List<String> columns = new ArrayList<>();
    List<String> tables = new ArrayList<>();
    for (Scope scope = innermost; scope != null; scope = enclosing(scope)) {
      FromNames.Table table = tableOf(name, scope.names());
      if (table != null) {
        List<String> own = table.columns().stream().map(NamedColumn::name).toList();
        return SqlState.UNKNOWN_COLUMN.error(
            "'%s' has no column '%s'.%s", qualifier, column, Suggestions.didYouMean(column, own));
      }
      scope.names().columns().forEach(each -> columns.add(each.name()));
      scope.names().tables().forEach(each -> tables.addAll(each.path()));
    }
    if (name.size() > 1) {
      return SqlState.UNKNOWN_TABLE.error(
          "%s has no table, alias or struct '%s' in sight.%s",
          capitalized(innermost.clause()), qualifier, Suggestions.didYouMean(qualifier, tables));
    }
    String hint = Suggestions.didYouMean(column, columns);
    if (hint.isEmpty() && identifier.isComponentQuoted(0)) {
      hint = " Text goes in single quotes.";
    }
    return SqlState.UNKNOWN_COLUMN.error(
        "There is no column '%s' for %s.%s", column, innermost.clause(), hint);
  }

  private static String capitalized(String text) {
    return Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  static @Nullable Scope enclosing(Scope scope) {
    Correlation outer = scope.environment().outer();
    return outer == null ? null : outer.outside();
  }

  /** The simple names of a list such as {@code (a, b)}. */
  public static List<String> names(@Nullable List<SqlNode> identifiers) {
    return identifiers == null
        ? List.of()
        : identifiers.stream().map(name -> ((SqlIdentifier) name).getSimple()).toList();
  }
}
