package dev.anabranch.storage.cdc;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.BinlogPosition;
import dev.anabranch.storage.feed.BinlogReader;
import io.debezium.DebeziumException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Turns Debezium's records into changes, until it reads past the end of the range. */
public final class DebeziumReader implements BinlogReader {
  private static final int CANNOT_READ_LOG_THERE = 1236;

  /** Debezium's error for a row with the wrong number of columns is known only by this text. */
  private static final String OTHER_WIDTH = "internal schema size";

  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

  /**
   * Silenced, as it logs every connection. Loggers are weakly held, so this keeps the level set.
   */
  private static final Logger CLIENT_LOG = Logger.getLogger(BinaryLogClient.class.getPackageName());

  @Override
  public void read(
      SourceSettings source, Range range, Cancellation cancellation, Consumer<Change> changes) {
    if (CLIENT_LOG.getLevel() == null) {
      CLIENT_LOG.setLevel(Level.OFF);
    }
    SchemaChanges schemaChanges = new SchemaChanges(source, range);
    try (Connector connector = new Connector(range.from())) {
      guarded(source, range, () -> connector.start(ConnectorSettings.of(source, range)));
      for (long heard = System.nanoTime();
          System.nanoTime() - heard < LONGEST_SILENCE.toNanos(); ) {
        cancellation.check();
        List<SourceRecord> records = new ArrayList<>();
        guarded(source, range, () -> records.addAll(connector.poll()));
        for (SourceRecord record : records) {
          if (!take(record, range, schemaChanges, changes)) {
            return;
          }
        }
        heard = records.isEmpty() ? heard : System.nanoTime();
      }
      throw SqlState.SOURCE_FAILED.error(
          "The source '%s' has sent nothing of its binary log for %d s.",
          source, LONGEST_SILENCE.toSeconds());
    }
  }

  private static void guarded(SourceSettings source, Range range, Runnable call) {
    try {
      call.run();
    } catch (AnabranchException e) {
      throw e;
    } catch (RuntimeException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof ServerException refusal
            && refusal.getErrorCode() == CANNOT_READ_LOG_THERE) {
          throw range.from().isGoneFrom(source);
        } else if (cause instanceof DebeziumException
            && String.valueOf(cause.getMessage()).contains(OTHER_WIDTH)) {
          throw SqlState.SOURCE_CHANGED.error(
              "The binary log of the source '%s' holds a row that does not have its table's columns: a session set binlog_row_image, or altered the table unlogged. Add RESET to load a fresh snapshot.",
              source);
        }
      }
      throw source.failure(SqlState.SOURCE_FAILED, "sending its binary log", e);
    }
  }

  /** Answers whether more of the range may follow. */
  private static boolean take(
      SourceRecord record, Range range, SchemaChanges schemaChanges, Consumer<Change> changes) {
    Struct value = (Struct) record.value();
    if (value.schema().field("source") == null) {
      // A heartbeat. Its offset is the start of the current or the next transaction.
      Map<String, ?> offset = record.sourceOffset();
      Number next = (Number) Objects.requireNonNull(offset.get("pos"));
      return new BinlogPosition(String.valueOf(offset.get("file")), next.longValue())
          .isBefore(range.to());
    }
    Struct origin = value.getStruct("source");
    BinlogPosition position = new BinlogPosition(origin.getString("file"), origin.getInt64("pos"));
    if (!position.isBefore(range.to())) {
      return false;
    } else if (value.schema().field("ddl") != null) {
      schemaChanges.check(value);
      return true;
    }
    String table = origin.getString("table");
    // Debezium's filter ignores case, and a server may not.
    if (range.database().equals(origin.getString("db")) && range.definitions().containsKey(table)) {
      Operation operation =
          switch (value.getString("op")) {
            case "c" -> Operation.INSERT;
            case "u" -> Operation.UPDATE;
            case "d" -> Operation.DELETE;
            default -> throw schemaChanges.refuse(table, "TRUNCATE TABLE " + table);
          };
      Struct row = value.getStruct(operation == Operation.DELETE ? "before" : "after");
      changes.accept(
          new Change(table, operation, position, column -> BinlogValues.get(row, column)));
    }
    return true;
  }
}
