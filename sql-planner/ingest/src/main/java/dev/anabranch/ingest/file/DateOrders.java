package dev.anabranch.ingest.file;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.anabranch.ingest.row.DateOrder;
import dev.anabranch.ingest.row.LoadColumn;
import dev.anabranch.ingest.row.LoadOutcome.Tolerance;
import dev.anabranch.ingest.row.LoadWarnings;
import dev.anabranch.ingest.row.Rejections;
import dev.anabranch.ingest.row.TextValues;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import dev.anabranch.storage.vector.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds whether a file's dates put the day or the month first. It reads the whole file, since the
 * one date that decides it, or that contradicts the others, may be anywhere.
 */
public final class DateOrders {
  public static final Set<TypeKind> DATED =
      Stream.of(TypeKind.values()).filter(TypeKind::hasDate).collect(toUnmodifiableSet());

  private DateOrders() {}

  /**
   * The date order of each column. Dates inside nested values are not examined, and stay ambiguous.
   */
  public static List<DateOrder> of(ExternalFile file, ReadSpec reading) {
    List<LoadColumn> columns = new ArrayList<>();
    List<Integer> dated = new ArrayList<>();
    List<DateOrder> orders = new ArrayList<>();
    for (LoadColumn column : reading.columns()) {
      boolean isDated = DATED.contains(column.type().kind());
      if (isDated) {
        dated.add(columns.size());
      }
      orders.add(isDated ? DateOrder.ANY : DateOrder.AMBIGUOUS);
      columns.add(
          isDated
              ? new LoadColumn(column.name(), DataType.VARCHAR, false, false, column.inferred())
              : column.unread());
    }
    ScanRequest request =
        new ScanRequest(
            dated,
            Pruning.KEEP_ALL,
            Batch.MAX_ROWS,
            MemoryBudget.unlimited(),
            reading.evaluation().cancellation(),
            new ScanCounters());
    FileOutcome outcome = new FileOutcome(file, Tolerance.BAD_ROWS, Rejections.first());
    try (Scan scan =
            new FilesScan(
                List.of(outcome), reading.with(columns, LoadWarnings.silent()), request, () -> {});
        Scan.Reader reader = scan.newReader()) {
      for (int morsel = 0; morsel < scan.morselCount(); morsel++) {
        reader.open(morsel);
        for (int rows = reader.advance(); rows > 0; rows = reader.advance()) {
          for (int i = 0; i < dated.size(); i++) {
            Vector texts = reader.read(i, Vectors.allRows(rows), rows);
            orders.set(dated.get(i), orders.get(dated.get(i)).and(orderOf(texts, rows)));
          }
        }
      }
    }
    return orders;
  }

  private static DateOrder orderOf(Vector texts, int rows) {
    DateOrder order = DateOrder.ANY;
    for (int row = 0; row < rows; row++) {
      if (Values.get(texts, row) instanceof String text) {
        order = order.and(DateOrder.of(TextValues.bare(text)));
      }
    }
    return order;
  }
}
