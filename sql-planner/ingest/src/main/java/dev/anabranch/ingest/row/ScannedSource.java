package dev.anabranch.ingest.row;

import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import java.util.List;
import java.util.function.Function;

/** Rows from outside, for one plan that scans them once. */
public record ScannedSource(
    String name, List<Field> fields, double estimatedRows, Function<ScanRequest, Scan> scans)
    implements RowSource {
  @Override
  public Scan scan(ScanRequest request) {
    return scans.apply(request);
  }
}
