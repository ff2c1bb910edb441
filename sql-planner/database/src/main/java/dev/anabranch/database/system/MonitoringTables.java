package dev.anabranch.database.system;

import dev.anabranch.database.monitor.StatementLog;
import dev.anabranch.database.monitor.StatementStatus;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.config.ShownSetting;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.memory.MemoryUsage;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** The system tables that show operators the inside of the driver, and no ref's content. */
final class MonitoringTables {
  private MonitoringTables() {}

  static RowSource settings(Settings settings) {
    return new Listing<ShownSetting>("sys.settings")
        .text("name", ShownSetting::name)
        .text("setting", ShownSetting::value)
        .text("default_setting", ShownSetting::defaultValue)
        .text("description", ShownSetting::description)
        .of(ShownSetting.in(settings));
  }

  static RowSource memory(MemoryBudget connection) {
    List<MemoryUsage> parts = new ArrayList<>();
    parts.add(new MemoryUsage("this connection", connection.used(), connection.limit()));
    parts.addAll(MemoryBudget.usage());
    return new Listing<MemoryUsage>("sys.memory")
        .text("name", MemoryUsage::name)
        .column("used_bytes", DataType.BIGINT, MemoryUsage::used)
        .column("limit_bytes", DataType.BIGINT, MemoryUsage::limit)
        .column("entries", DataType.BIGINT, MemoryUsage::entries)
        .column("hits", DataType.BIGINT, MemoryUsage::hits)
        .column("misses", DataType.BIGINT, MemoryUsage::misses)
        .of(parts);
  }

  static RowSource statements(StatementLog log) {
    return new Listing<StatementStatus>("sys.statements")
        .column("statement_id", DataType.BIGINT, StatementStatus::id)
        .column("connection_id", DataType.BIGINT, StatementStatus::connection)
        .text("user_name", StatementStatus::user)
        .text("ref_name", StatementStatus::ref)
        .text("state", StatementStatus::state)
        .column("started_at", DataType.TIMESTAMPTZ, StatementStatus::start)
        .column("elapsed_ms", DataType.DOUBLE, status -> status.elapsed().toNanos() / 1e6)
        .column("row_count", DataType.BIGINT, StatementStatus::rows)
        .column("retries", DataType.INT, StatementStatus::retries)
        .text("sql_state", StatementStatus::sqlState)
        .text("sql_text", StatementStatus::text)
        .of(log.snapshot());
  }
}
