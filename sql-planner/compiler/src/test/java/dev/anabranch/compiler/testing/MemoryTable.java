package dev.anabranch.compiler.testing;

import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows in memory, with the statistics that the optimizer is told. */
public record MemoryTable(BatchSource rows, double estimatedRows, List<FieldEstimate> estimates)
    implements RowSource {
  /** A table whose statistics are exact. */
  static MemoryTable of(String name, List<Field> fields, List<List<@Nullable Object>> rows) {
    return new MemoryTable(
        BatchSource.ofRows(name, fields, rows),
        rows.size(),
        IntStream.range(0, fields.size()).mapToObj(field -> measure(rows, field)).toList());
  }

  private static FieldEstimate measure(List<List<@Nullable Object>> rows, int field) {
    List<Object> values =
        rows.stream().map(row -> row.get(field)).filter(Objects::nonNull).toList();
    List<Object> sorted = values.stream().filter(Comparable.class::isInstance).sorted().toList();
    return new FieldEstimate(
        (double) values.stream().distinct().count(),
        (rows.size() - values.size()) / Math.max(1.0, rows.size()),
        sorted.isEmpty() ? null : sorted.get(0),
        sorted.isEmpty() ? null : sorted.get(sorted.size() - 1));
  }

  public MemoryTable claimingRows(double count) {
    return new MemoryTable(rows, count, estimates);
  }

  @Override
  public String name() {
    return rows.name();
  }

  @Override
  public List<Field> fields() {
    return rows.fields();
  }

  @Override
  public FieldEstimate estimate(int field) {
    return estimates.get(field);
  }

  @Override
  public Scan scan(ScanRequest request) {
    return rows.scan(request);
  }
}
