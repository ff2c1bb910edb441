package dev.anabranch.compiler.validate.query;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.query.SqlCalls;
import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/** Resolves the names in expressions through a scope, and suggests others for those it lacks. */
final class ColumnResolver {
  private static final int LONGEST_TABLE_PATH = 3;
  private static final Set<String> CONTEXT_VARIABLES =
      Set.of(
          "current_date",
          "current_time",
          "current_timestamp",
          "localtime",
          "localtimestamp",
          "current_user",
          "session_user",
          "user",
          "current_schema",
          "current_catalog");

  private final NameScope scope;

  ColumnResolver(NameScope scope) {
    this.scope = scope;
  }

  /** A column, a field of one, a table's whole row, or a value such as {@code current_date}. */
  SqlNode resolve(SqlIdentifier name) {
    if (name.isStar()) {
      throw SqlState.SYNTAX_ERROR.error(
          "* may only be an item of the select list, or in count(*).");
    }
    String first = name.names.get(0);
    if (name.isSimple()
        && CONTEXT_VARIABLES.contains(Names.fold(first))
        && !name.isComponentQuoted(0)) {
      return contextVariable(Names.fold(first));
    }
    int qualifier = Math.min(name.names.size() - 1, LONGEST_TABLE_PATH);
    while (qualifier > 0 && table(name.names.subList(0, qualifier)) == null) {
      qualifier--;
    }
    int parts = qualifier + 1;
    if (qualifier == 0 && !isColumn(first)) {
      RowNamespace table = table(name.names);
      if (table != null) {
        return wholeRow(table);
      }
      parts = name.names.size();
    }
    SqlNode value = column(parts == name.names.size() ? name : name.getComponent(0, parts));
    for (String field : name.names.subList(parts, name.names.size())) {
      value = SqlNodes.field(value, field);
    }
    return value;
  }

  private static SqlNode contextVariable(String name) {
    String function =
        name.endsWith("user") ? "current_user" : name.equals("current_time") ? "localtime" : name;
    return SqlCalls.function(function);
  }

  boolean isColumn(String name) {
    for (NameScope each = scope; each != null; each = each.enclosing()) {
      if (each.hasColumn(name)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable RowNamespace table(List<String> path) {
    SqlValidatorScope.ResolvedImpl found = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(path, scope.getValidator().getCatalogReader().nameMatcher(), false, found);
    return found.count() == 0 ? null : (RowNamespace) found.only().namespace;
  }

  private SqlNode column(SqlIdentifier name) {
    SqlQualified qualified;
    try {
      qualified = scope.fullyQualify(name);
    } catch (ValidationException invalid) {
      AnabranchException e = invalid.toUserError();
      throw e.state() == SqlState.UNKNOWN_COLUMN
          ? e.state().error("%s%s", String.valueOf(e.getMessage()), advice(name))
          : e;
    }
    RowNamespace row = (RowNamespace) requireNonNull(qualified.namespace);
    return reference(row, requireNonNull(row.field(qualified.identifier.names.get(1))).getIndex());
  }

  SqlNode reference(RowNamespace row, int field) {
    ColumnReference reference = new ColumnReference(row, field);
    return row.level() == scope.level() ? reference : new Deferred(reference, row.level());
  }

  private SqlNode wholeRow(RowNamespace table) {
    List<SqlNode> arguments = new ArrayList<>();
    for (int i = 0; i < table.columns().size(); i++) {
      if (!table.columns().get(i).hidden()) {
        arguments.add(SqlLiteral.createCharString(table.fieldName(i), SqlParserPos.ZERO));
        arguments.add(reference(table, i));
      }
    }
    return SqlCalls.function("named_struct", arguments.toArray(SqlNode[]::new));
  }

  private String advice(SqlIdentifier name) {
    List<String> known = new ArrayList<>();
    for (NameScope each = scope; each != null; each = each.enclosing()) {
      FromNames.visible(each.names().columns()).forEach(column -> known.add(column.name()));
    }
    String typed = name.names.get(name.names.size() - 1);
    known.removeIf(typed::equalsIgnoreCase);
    String suggestion = Suggestions.didYouMean(typed, known);
    return suggestion.isEmpty() && name.isSimple() && name.isComponentQuoted(0)
        ? " Text goes in single quotes."
        : suggestion;
  }
}
