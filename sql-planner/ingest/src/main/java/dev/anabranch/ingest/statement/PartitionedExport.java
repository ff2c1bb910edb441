package dev.anabranch.ingest.statement;

import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.plan.Plan.SortKey;
import dev.anabranch.ingest.file.FolderColumns;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.text.FileExport;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Ordering;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Exports to Hive-style folders such as {@code region=north/}. The rows are sorted by partition, so
 * one file is open at a time. The files hold the partition's columns too, since a folder's name has
 * no type.
 */
final class PartitionedExport {
  private final FileExport export;
  private final int[] positions;
  private final ObjectStore store;
  private final String extension;
  private final StatementContext context;

  /** The batch being written, and its first row that is in no file yet. */
  private @Nullable Batch batch;

  private int next;

  PartitionedExport(
      FileExport export,
      List<String> columns,
      ObjectStore store,
      String extension,
      StatementContext context) {
    this.export = export;
    this.positions = columns.stream().mapToInt(name -> positionOf(name, export.fields())).toArray();
    this.store = store;
    this.extension = extension;
    this.context = context;
    if (Arrays.stream(positions).distinct().count() < positions.length) {
      throw SqlState.DUPLICATE_COLUMN.error("PARTITION BY names a column twice.");
    }
  }

  private static int positionOf(String name, List<Field> fields) {
    for (int i = 0; i < fields.size(); i++) {
      if (Names.same(fields.get(i).name(), name)) {
        if (fields.get(i).type().kind().isNested()) {
          throw SqlState.NOT_SUPPORTED.error(
              "PARTITION BY a column of type %s is not supported.", fields.get(i).type());
        }
        return i;
      }
    }
    throw SqlState.UNKNOWN_COLUMN.error(
        "PARTITION BY names '%s', which is no column of the query.%s",
        name, Suggestions.didYouMean(name, fields.stream().map(Field::name).toList()));
  }

  /** Returns the number of rows under each key. If it fails, it deletes the files that it wrote. */
  Map<String, Long> write(Plan query) {
    requireEmpty();
    List<SortKey> order =
        Arrays.stream(positions)
            .mapToObj(i -> new SortKey(query.columns().get(i), false, false))
            .toList();
    Map<String, Long> written = new LinkedHashMap<>();
    try (BatchStream rows = context.run(new Plan.Sort(query, order))) {
      for (Batch first = pending(rows); first != null; first = pending(rows)) {
        String folder = folderOf(first, next);
        // Numbered, because some file systems take a=X and a=x for one folder.
        String key = folder + "data_" + written.size() + "." + extension;
        BatchStream partition = () -> nextIn(folder, rows);
        written.put(
            key,
            export.write(() -> partition, store, key, context.evaluation().cancellation()::check));
      }
      return written;
    } catch (RuntimeException failure) {
      try {
        written.keySet().forEach(store::delete);
      } catch (AnabranchException e) {
        failure.addSuppressed(e);
      }
      throw failure;
    }
  }

  /** Files of an earlier export would be read back as part of this one. */
  private void requireEmpty() {
    try (Stream<ObjectStore.Listed> present = store.list("")) {
      if (present.findAny().isPresent()) {
        throw SqlState.DUPLICATE_OBJECT.error(
            "%s/ is not empty. Export to a new folder.", store.root());
      }
    }
  }

  private @Nullable Batch pending(BatchStream rows) {
    while (batch == null || next == batch.size()) {
      batch = rows.next();
      next = 0;
      if (batch == null) {
        return null;
      }
    }
    return batch;
  }

  private @Nullable Batch nextIn(String folder, BatchStream rows) {
    Batch source = pending(rows);
    if (source == null || !folderOf(source, next).equals(folder)) {
      return null;
    }
    int first = next++;
    while (next < source.size() && inOnePartition(source, first, next)) {
      next++;
    }
    Vector[] slice = Batches.newVectors(export.fields().stream().map(Field::type).toList());
    return Batches.gather(
        source.columns(), Batches.range(first, next - first), next - first, slice);
  }

  private boolean inOnePartition(Batch rows, int first, int second) {
    for (int position : positions) {
      if (Ordering.compare(rows.column(position), first, rows.column(position), second) != 0) {
        return false;
      }
    }
    return true;
  }

  private String folderOf(Batch rows, int row) {
    StringBuilder path = new StringBuilder();
    for (int position : positions) {
      path.append(
              FolderColumns.folderName(
                  export.fields().get(position).name(),
                  ValueText.of(rows.column(position), row, export.zone())))
          .append('/');
    }
    return path.toString();
  }
}
