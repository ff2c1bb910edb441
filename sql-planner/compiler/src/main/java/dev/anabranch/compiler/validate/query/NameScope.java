package dev.anabranch.compiler.validate.query;

import dev.anabranch.compiler.validate.FromNames;
import dev.anabranch.compiler.validate.NamedColumn;
import dev.anabranch.engine.function.Resolved;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * The names of a {@code FROM} clause as a scope of Calcite's. Its one child is the joined row, in
 * which {@code USING} has merged columns already. A qualified name resolves to its table's own
 * column.
 */
public final class NameScope extends ListScope {
  private final FromNames names;
  private final int level;
  private final Map<String, RowNamespace> byKey = new HashMap<>();
  private final IdentityHashMap<FromNames.Table, RowNamespace> byTable = new IdentityHashMap<>();
  private final RowNamespace row;

  NameScope(SqlValidatorImpl validator, FromNames names, @Nullable NameScope enclosing) {
    super(enclosing == null ? validator.getEmptyScope() : enclosing);
    this.names = names;
    level = enclosing == null ? 0 : enclosing.level + 1;
    row = searchable(names.columns());
    addChild(row, row.key(), false);
  }

  FromNames names() {
    return names;
  }

  int level() {
    return level;
  }

  @Nullable NameScope enclosing() {
    return parent instanceof NameScope enclosing ? enclosing : null;
  }

  /** Whether this clause itself has a column of that name. */
  boolean hasColumn(String column) {
    return row.field(column) != null;
  }

  /** Columns to find by name. A visible one shadows a hidden one. */
  private RowNamespace searchable(List<NamedColumn> all) {
    List<NamedColumn> visible = FromNames.visible(all);
    List<NamedColumn> columns = new ArrayList<>(visible);
    for (NamedColumn column : all) {
      if (column.hidden() && visible.stream().noneMatch(other -> other.isCalled(column.name()))) {
        columns.add(column);
      }
    }
    return register(columns, columns.stream().map(NamedColumn::name).toList());
  }

  /** Columns for a star, where those that share a name must be told apart. */
  RowNamespace expandable(List<NamedColumn> all) {
    List<NamedColumn> columns = FromNames.visible(all);
    // Calcite takes an empty name, which a file's column may have, for a star.
    List<String> names =
        columns.stream().map(column -> column.name().isEmpty() ? "_" : column.name()).toList();
    return register(columns, SqlValidatorUtil.uniquify(names, false));
  }

  private RowNamespace register(List<NamedColumn> columns, List<String> fieldNames) {
    // The first character keeps it apart from the aliases that people write.
    String key = "\0" + level + "." + byKey.size();
    RowNamespace namespace = new RowNamespace(validator, key, columns, fieldNames, level);
    byKey.put(key, namespace);
    return namespace;
  }

  @Override
  public void resolve(List<String> path, SqlNameMatcher matcher, boolean deep, Resolved resolved) {
    RowNamespace found = path.size() == 1 ? byKey.get(path.get(0)) : null;
    FromNames.Table table =
        found != null || path.get(0).startsWith("\0") ? null : names.table(path);
    if (table != null) {
      found = byTable.computeIfAbsent(table, each -> searchable(each.columns()));
    }
    if (found == null) {
      super.resolve(path, matcher, deep, resolved);
    } else {
      Path step = Path.EMPTY.plus(found.getRowType(), 0, found.key(), StructKind.FULLY_QUALIFIED);
      resolved.found(found, false, this, step, List.of());
    }
  }

  @Override
  public SqlNode getNode() {
    return row.getNode();
  }
}
