package dev.anabranch.database.erase;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.lineage.ColumnLineage;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One set of a table's files and tail, which any number of commits may share, and its rows to
 * erase.
 */
final class StoredVersion {
  private final VersionedTable table;
  private final TableSource source;

  /** By field id, what the statement calls each column that its own version has too. */
  private final Map<Integer, String> names = new HashMap<>();

  private final Map<String, RoaringBitmap> matched = new HashMap<>();
  private final Map<String, RoaringBitmap> erased = new HashMap<>();
  private @Nullable SqlState failure;
  private long keptWithErasedKey;

  StoredVersion(VersionedTable table, VersionedTable named, QueryContext context) {
    this(table, named, TableRows.source(table, context));
  }

  StoredVersion(VersionedTable table, VersionedTable named, TableSource source) {
    this.table = table;
    this.source = source;
    ColumnLineage.pairs(named, table)
        .forEach((there, here) -> names.put(here, named.schema().findField(there).name()));
  }

  VersionedTable table() {
    return table;
  }

  Optional<String> nameOf(NestedField column) {
    return Optional.ofNullable(names.get(column.fieldId()));
  }

  /** Notes the rows that meet the condition. */
  void match(LocatedRows rows, QueryContext context) {
    Map<String, RoaringBitmap> found = new HashMap<>();
    forEach(
        rows,
        List.of(),
        context,
        (batch, row) -> add(fileAt(batch, row), positionAt(batch, row), found));
    matched.putAll(found);
  }

  /** The condition has no meaning here. */
  void fail(SqlState state) {
    failure = state;
  }

  @Nullable SqlState failure() {
    return failure;
  }

  /** Reads the place of each row, and then these columns. */
  static void forEach(
      LocatedRows rows, List<Column> more, QueryContext context, ObjIntConsumer<Batch> action) {
    List<Column> columns = new ArrayList<>(List.of(rows.file(), rows.position()));
    columns.addAll(more);
    try (BatchStream batches = context.run(Plan.Project.keep(rows.plan(), columns))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          action.accept(batch, row);
        }
      }
    }
  }

  static String fileAt(Batch batch, int row) {
    return (String) requireNonNull(Values.get(batch.column(0), row));
  }

  static int positionAt(Batch batch, int row) {
    return ((Number) requireNonNull(Values.get(batch.column(1), row))).intValue();
  }

  private static void add(String file, int position, Map<String, RoaringBitmap> rows) {
    rows.computeIfAbsent(file, first -> new RoaringBitmap()).add(position);
  }

  /** Forgets what followed from other versions, which may have changed. */
  void reset() {
    keptWithErasedKey = 0;
    erased.clear();
    matched.forEach((file, rows) -> erased.put(file, rows.clone()));
  }

  void erase(String file, int position) {
    add(file, position, erased);
  }

  boolean erases(String file, int position) {
    RoaringBitmap rows = erased.get(file);
    return rows != null && rows.contains(position);
  }

  void keepWithErasedKey() {
    keptWithErasedKey++;
  }

  long keptWithErasedKey() {
    return keptWithErasedKey;
  }

  Map<String, RoaringBitmap> erased() {
    return erased;
  }

  long erasedCount() {
    return count(erased);
  }

  long matchedCount() {
    return count(matched);
  }

  private static long count(Map<String, RoaringBitmap> rows) {
    return rows.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  TableSource source() {
    return source;
  }

  LocatedRows erasedRows() {
    return LocatedRows.of(
        source.only(
            source.name(),
            source.filesAt(erased.keySet()).stream()
                .map(
                    live ->
                        new TableSource.FileRows(
                            live.file(), requireNonNull(erased.get(live.file().location()))))
                .toList()));
  }

  LocatedRows remainingRows() {
    LocatedRows all = LocatedRows.of(source);
    if (erased.isEmpty()) {
      return all;
    }
    LocatedRows gone = erasedRows();
    return all.in(
        Cells.join(
            Plan.JoinKind.ANTI,
            all.plan(),
            List.of(all.file(), all.position()),
            gone.plan(),
            List.of(gone.file(), gone.position())));
  }
}
