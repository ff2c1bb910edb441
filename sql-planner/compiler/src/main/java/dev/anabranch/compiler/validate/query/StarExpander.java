package dev.anabranch.compiler.validate.query;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.compiler.validate.TypeNames;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlStarReplace;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Has the validator expand a star of the select list, with its {@code EXCLUDE} or {@code REPLACE}.
 */
final class StarExpander {
  private final Validator validator;
  private final NameScope scope;
  private final ExpressionResolver resolver;

  StarExpander(Validator validator, NameScope scope, ExpressionResolver resolver) {
    this.validator = validator;
    this.scope = scope;
    this.resolver = resolver;
  }

  static boolean isStar(SqlNode item) {
    return item instanceof SqlStarExclude
        || item instanceof SqlStarReplace
        || (item instanceof SqlIdentifier name && name.isStar());
  }

  List<ValidatedSelect.Item> expand(SqlNode item) {
    SqlIdentifier star = item instanceof SqlCall call ? call.operand(0) : (SqlIdentifier) item;
    List<String> path = star.names.subList(0, star.names.size() - 1);
    NameScope owner = scope;
    while (!path.isEmpty() && owner != null && owner.names().table(path) == null) {
      owner = owner.enclosing();
    }
    if (owner == null) {
      return fields(star.skipLast(1), item);
    }
    RowNamespace row =
        owner.expandable(
            path.isEmpty()
                ? owner.names().columns()
                : requireNonNull(owner.names().table(path)).columns());
    List<ValidatedSelect.Item> items = new ArrayList<>();
    for (SqlNode expanded : validator.expandStar(over(row, item), scope)) {
      SqlIdentifier name =
          expanded instanceof SqlCall replaced ? replaced.operand(1) : (SqlIdentifier) expanded;
      int field =
          requireNonNull(row.getRowType().getField(ColumnLabels.of(name), true, false)).getIndex();
      SqlNode value =
          expanded instanceof SqlCall replaced
              ? replaced.operand(0)
              : resolver.columns().reference(row, field);
      items.add(new ValidatedSelect.Item(row.columns().get(field).name(), value));
    }
    return items;
  }

  /** The item in terms of the row's own names. */
  private SqlNode over(RowNamespace row, SqlNode item) {
    SqlParserPos nowhere = SqlParserPos.ZERO;
    SqlIdentifier star = new SqlIdentifier(List.of(row.key(), ""), nowhere);
    SqlNodeList changes = new SqlNodeList(nowhere);
    if (item instanceof SqlStarExclude exclude) {
      exclude.getExcludeList().forEach(name -> changes.add(fieldName(row, name)));
      return new SqlStarExclude(nowhere, star, changes);
    } else if (item instanceof SqlStarReplace replace) {
      for (SqlNode node : replace.getReplaceList()) {
        SqlCall as = (SqlCall) node;
        changes.add(
            as.getOperator()
                .createCall(nowhere, resolver.copy(as.operand(0)), fieldName(row, as.operand(1))));
      }
      return new SqlStarReplace(nowhere, star, changes);
    }
    return star;
  }

  private SqlIdentifier fieldName(RowNamespace row, SqlNode written) {
    SqlIdentifier name = (SqlIdentifier) written;
    NamedColumn column =
        name.isSimple()
            ? FromNames.find(row.columns(), name.getSimple())
            : resolver.copy(name) instanceof ColumnReference reference ? reference.column() : null;
    int field = row.columns().indexOf(column);
    if (field < 0) {
      throw SqlState.UNKNOWN_COLUMN.error(
          "The * has no column '%s' to leave out or replace.", String.join(".", name.names));
    }
    return new SqlIdentifier(row.fieldName(field), SqlParserPos.ZERO);
  }

  /** {@code struct.*}. */
  private List<ValidatedSelect.Item> fields(SqlIdentifier name, SqlNode item) {
    SqlNode struct =
        resolver.columns().isColumn(name.names.get(0)) || !name.isSimple()
            ? resolver.columns().resolve(name)
            : null;
    DataType type = struct == null ? null : typeOfPath(struct);
    if (struct == null || type == null || type.kind() != TypeKind.STRUCT) {
      throw SqlState.UNKNOWN_TABLE.error(
          "There is no table, alias or struct '%s' to take * from.", String.join(".", name.names));
    } else if (item instanceof SqlCall) {
      throw SqlState.NOT_SUPPORTED.error(
          "EXCLUDE and REPLACE are not supported for the fields of a struct.");
    }
    return type.fields().stream()
        .map(field -> new ValidatedSelect.Item(field.name(), SqlNodes.field(struct, field.name())))
        .toList();
  }

  /** The type that translation gave a column, or that of a field inside it. Null if it has none. */
  private static @Nullable DataType typeOfPath(SqlNode path) {
    if (Deferred.unwrap(path) instanceof ColumnReference reference) {
      return reference.column().type();
    } else if (path instanceof SqlCall dot && dot.getKind() == SqlKind.DOT) {
      DataType struct = typeOfPath(dot.operand(0));
      return struct == null || struct.kind() == TypeKind.NULL
          ? null
          : struct.child(TypeNames.fieldPosition(struct, SqlNodes.fieldName(dot)));
    }
    return null;
  }
}
