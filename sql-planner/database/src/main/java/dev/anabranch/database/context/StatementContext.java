package dev.anabranch.database.context;

import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.translate.BoundQuery;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one run of a statement may use. The statement's own thread calls it. */
public interface StatementContext {
  /** The binder of the statement's own text, which knows its parameters. */
  Binder binder();

  /** A binder for stored text, such as a default or a {@code CHECK}. */
  Binder newBinder();

  /** Binds a stored query, reading the tables that it names in {@code state}. */
  BoundQuery bindStored(String sql, String defaultSchema, CatalogState state);

  /** The same, in a state that {@code branch} is about to have. */
  BoundQuery bindStored(String sql, String defaultSchema, String branch, CatalogState state);

  /** This run, but a name that says {@code AT BRANCH branch} finds that branch in {@code state}. */
  StatementContext supposing(String branch, CatalogState state);

  /** This run with other values for its parameters, and a binder of its own: a batch's entry. */
  StatementContext withParameters(List<? extends @Nullable Object> parameters);

  EvaluationContext evaluation();

  /** Whatever is still reserved from it is returned when the statement ends. */
  MemoryBudget memory();

  Settings settings();

  Warehouse warehouse();

  ScanCache scanCache();

  /** Optimizes a plan and starts it. The caller closes the stream. */
  BatchStream run(Plan plan);

  /** The rows that the table holds right now, with the hidden columns that locate them. */
  Relation.Table relation(VersionedTable table);

  /** For any thread, until the last row has been read. */
  void warn(String warning);
}
