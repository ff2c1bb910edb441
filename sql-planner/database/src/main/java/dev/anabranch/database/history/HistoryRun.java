package dev.anabranch.database.history;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.result.KeptRows;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.ScanCache;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.spill.SpillSpace;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.BatchStream;
import java.util.List;

/** One scan of a history. It runs plans of its own, and closing it frees all that it has kept. */
final class HistoryRun implements AutoCloseable {
  private final MergeContext context;
  private final MemoryBudget memory;
  private final SpillSpace spill;

  /** The statement's own memory is gone by the time that its rows are read. */
  HistoryRun(MergeContext context, ScanRequest request) {
    this.context = context;
    this.memory = request.memory().child();
    this.spill = SpillSpace.of(context.settings());
  }

  Tables tables() {
    return context.tables();
  }

  ScanCache scanCache() {
    return context.scanCache();
  }

  MemoryBudget memory() {
    return memory;
  }

  void check() {
    context.evaluation().cancellation().check();
  }

  /** Runs the plan as it stands: there may be thousands, and they need no optimizer. */
  BatchStream start(Plan plan) {
    return context.start(plan);
  }

  KeptPlan keep(List<Field> fields) {
    return new KeptPlan(
        fields, new KeptRows(fields.stream().map(Field::type).toList(), memory, spill));
  }

  KeptPlan keep(Plan plan) {
    return keep(StreamedRows.fieldsOf(plan.columns())).addAll(start(plan));
  }

  @Override
  public void close() {
    spill.close();
    memory.close();
  }
}
