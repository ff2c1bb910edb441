package dev.anabranch.database.system;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.SessionResources;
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
  private final String catalog;
  private final CatalogFacts facts;

  /** {@code viewColumns} binds a view's query. */
  public SystemTables(
      SessionResources resources,
      Revision revision,
      String catalog,
      Function<ViewEntry, List<ResultColumn>> viewColumns) {
    this.catalog = catalog;
    this.facts = new CatalogFacts(revision, viewColumns);
    ObjectTables objects = new ObjectTables(facts, revision.state(), catalog);
    ConstraintTables constraints = new ConstraintTables(facts, catalog);
    tables.put("sys.refs", () -> RefTables.refs(resources.versions().refs()));
    tables.put("sys.log", () -> RefTables.log(resources.history(), revision.commit()));
    tables.put("sys.reflog", () -> RefTables.reflog(resources.versions()));
    tables.put("sys.retained", () -> RefTables.retained(resources.warehouse()));
    tables.put("sys.checks", objects::checks);
    tables.put("sys.types", objects::types);
    tables.put(
        "sys.loads", () -> LoadTables.loads(resources.warehouse().tables(), revision.state()));
    tables.put("sys.pipes", () -> LoadTables.pipes(revision.state()));
    tables.put("sys.indexes", constraints::indexes);
    tables.put(
        "sys.settings", () -> MonitoringTables.settings(resources.sessionSettings().shown()));
    tables.put("sys.memory", () -> MonitoringTables.memory(resources.memory()));
    tables.put(
        "sys.statements", () -> MonitoringTables.statements(resources.database().statements()));
    tables.put("information_schema.schemata", objects::schemata);
    tables.put("information_schema.tables", objects::tables);
    tables.put("information_schema.views", objects::views);
    tables.put("information_schema.sequences", objects::sequences);
    tables.put("information_schema.domains", objects::domains);
    tables.put("information_schema.columns", objects::columns);
    tables.put("information_schema.table_constraints", constraints::tableConstraints);
    tables.put("information_schema.key_column_usage", constraints::keyColumnUsage);
    tables.put("information_schema.check_constraints", constraints::checkConstraints);
    tables.put("information_schema.referential_constraints", constraints::referentialConstraints);
    tables.put("information_schema.constraint_column_usage", constraints::constraintColumnUsage);
    tables.put("information_schema.routines", objects::routines);
    EmptySystemTables.forEach(tables::put);
    if (!revision.isVersioned()) {
      tables.keySet().removeIf(name -> name.startsWith(SYS + "."));
    }
  }

  /** The name under which the revision is shown, such as {@code lake@dev}. */
  public String catalog() {
    return catalog;
  }

  public CatalogFacts facts() {
    return facts;
  }

  /** Each as {@code schema.table}. */
  public List<String> names() {
    return List.copyOf(tables.keySet());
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
