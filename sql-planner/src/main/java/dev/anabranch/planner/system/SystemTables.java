package dev.anabranch.planner.system;

import dev.anabranch.planner.result.ResultColumn;
import dev.anabranch.planner.transaction.Revision;
import dev.anabranch.planner.transaction.Workspace;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The tables of {@code sys} and {@code information_schema} at one revision. */
public final class SystemTables {
  public static final String SYS = "sys";
  public static final String INFORMATION_SCHEMA = "information_schema";

  private final Map<String, Supplier<RowSource>> tables = new TreeMap<>();

  /** {@code viewColumns} binds a view's query. */
  public SystemTables(
      Workspace workspace,
      Revision revision,
      String catalog,
      Function<ViewEntry, List<ResultColumn>> viewColumns) {
    ObjectTables objects =
        new ObjectTables(workspace.warehouse().tables(), revision.state(), catalog, viewColumns);
    ConstraintTables constraints =
        new ConstraintTables(workspace.warehouse().tables(), revision.state(), catalog);
    tables.put("sys.refs", () -> RefTables.refs(workspace.versions().refs()));
    tables.put("sys.log", () -> RefTables.log(workspace.history(), revision.commit()));
    tables.put("sys.reflog", () -> RefTables.reflog(workspace.versions()));
    tables.put("sys.checks", objects::checks);
    tables.put(
        "sys.loads", () -> LoadTables.loads(workspace.warehouse().tables(), revision.state()));
    tables.put("sys.pipes", () -> LoadTables.pipes(revision.state()));
    tables.put("sys.indexes", constraints::indexes);
    tables.put("information_schema.schemata", objects::schemata);
    tables.put("information_schema.tables", objects::tables);
    tables.put("information_schema.views", objects::views);
    tables.put("information_schema.columns", objects::columns);
    tables.put("information_schema.table_constraints", constraints::tableConstraints);
    tables.put("information_schema.key_column_usage", constraints::keyColumnUsage);
    tables.put("information_schema.check_constraints", constraints::checkConstraints);
  }

  public static boolean isSystemSchema(String schema) {
    return Names.same(schema, SYS) || Names.same(schema, INFORMATION_SCHEMA);
  }

  public RowSource open(String schema, String name) {
    String key = Names.fold(schema + "." + name);
    Supplier<RowSource> table = tables.get(key);
    if (table != null) {
      return table.get();
    }

    throw SqlState.UNKNOWN_TABLE.error(
        "There is no system table %s. There are: %s.", key, String.join(", ", tables.keySet()));
  }
}
