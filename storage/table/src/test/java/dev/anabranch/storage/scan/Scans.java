package dev.anabranch.storage.scan;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.object.ObjectStores;
import dev.anabranch.storage.scan.loose.ParquetFiles;
import dev.anabranch.storage.scan.loose.ParquetFilesSource;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanCounters;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.text.ExternalFiles;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.Vector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Runs scans as the engine would, and collects their rows. */
public final class Scans {
  private Scans() {}

  public static RowSource parquet(Path path) {
    return parquet(path.toString());
  }

  public static RowSource parquet(String pattern) {
    Settings settings = new Settings("mem:", Map.of());
    try (ExternalFiles found = ExternalFiles.find(pattern, settings)) {
      ParquetFiles files = ParquetFiles.read(found);
      return new ParquetFilesSource(
          pattern,
          () -> ObjectStores.open(found.glob().folder(), settings),
          files,
          files.columns(name -> Optional.empty()),
          0,
          (location, column) -> null);
    }
  }

  public static ScanRequest request(List<Integer> fields, Pruning pruning, int batchRows) {
    return new ScanRequest(
        fields,
        pruning,
        batchRows,
        MemoryBudget.unlimited(),
        new Cancellation(),
        new ScanCounters());
  }

  public static List<Integer> firstFields(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  public static List<List<Object>> rows(RowSource source) {
    return rows(source, request(firstFields(source.fields().size()), Pruning.KEEP_ALL, 1000));
  }

  public static List<List<Object>> rows(RowSource source, ScanRequest request) {
    return rows(source, request, row -> true);
  }

  /** Decodes only the rows whose number in the whole scan is {@code wanted}. */
  public static List<List<Object>> rows(
      RowSource source, ScanRequest request, IntPredicate wanted) {
    List<List<Object>> rows = new ArrayList<>();
    int seen = 0;
    try (Scan scan = source.scan(request);
        Scan.Reader reader = scan.newReader()) {
      for (int morsel = 0; morsel < scan.morselCount(); morsel++) {
        reader.open(morsel);
        for (int size = reader.advance(); size > 0; size = reader.advance()) {
          int first = seen;
          int[] picked = IntStream.range(0, size).filter(row -> wanted.test(first + row)).toArray();
          seen += size;
          Vector[] columns = new Vector[request.fields().size()];
          for (int column = columns.length - 1; column >= 0 && picked.length > 0; column--) {
            columns[column] = reader.read(column, picked, picked.length);
          }
          IntStream.range(0, picked.length)
              .mapToObj(new Batch(columns, picked.length)::row)
              .forEach(rows::add);
        }
      }
    }
    return rows;
  }
}
