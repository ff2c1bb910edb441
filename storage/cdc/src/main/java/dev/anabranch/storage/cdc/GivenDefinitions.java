package dev.anabranch.storage.cdc;

import dev.anabranch.storage.feed.BinlogReader;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A schema history for Debezium that stores nothing: just the tables' DDL at the start position.
 */
public final class GivenDefinitions extends AbstractSchemaHistory {
  private static final String DATABASE = CONFIGURATION_FIELD_PREFIX_STRING + "given.database";
  private static final String TABLE = CONFIGURATION_FIELD_PREFIX_STRING + "given.table.";

  static Map<String, String> settingsFor(BinlogReader.Range range) {
    Map<String, String> settings = new HashMap<>();
    range.definitions().values().forEach(ddl -> settings.put(TABLE + settings.size(), ddl));
    settings.put(DATABASE, range.database());
    return settings;
  }

  @Override
  public void recover(
      Map<Map<String, ?>, Map<String, ?>> offsets, Tables tables, DdlParser parser) {
    parser.setCurrentDatabase(config.getString(DATABASE));
    parser.setCurrentSchema(config.getString(DATABASE));
    config.subset(TABLE, false).forEach((key, ddl) -> parser.parse(ddl, tables));
  }

  @Override
  protected void storeRecord(HistoryRecord record) {
    // Nothing to store: each read is given the definitions as of its own start.
  }

  @Override
  protected void recoverRecords(Consumer<HistoryRecord> records) {
    // There are none.
  }

  @Override
  public boolean exists() {
    return true;
  }

  @Override
  public boolean storageExists() {
    return true;
  }
}
