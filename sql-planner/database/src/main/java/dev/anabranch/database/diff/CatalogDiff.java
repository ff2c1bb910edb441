package dev.anabranch.database.diff;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.lineage.TableLineage.Pair;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code SHOW DIFF}: a row for each object that differs. Compaction alone is no difference. */
public final class CatalogDiff {
  public static final List<Field> FIELDS =
      List.of(
          new Field("contentName", DataType.VARCHAR),
          new Field("change", DataType.VARCHAR),
          new Field("rowsAdded", DataType.BIGINT),
          new Field("rowsRemoved", DataType.BIGINT),
          new Field("rowsModified", DataType.BIGINT));

  private static final List<Object> NO_ROWS = List.of(0L, 0L, 0L);

  private CatalogDiff() {}

  public static RowSource between(CatalogState from, CatalogState to, MergeContext context) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Pair pair : pairs(from, to)) {
      List<@Nullable Object> row = new ArrayList<>(List.of(nameOf(pair), changeOf(pair)));
      TableEntry before = pair.before() instanceof TableEntry table ? table : null;
      TableEntry after = pair.after() instanceof TableEntry table ? table : null;
      if (before == null && after == null) {
        row.addAll(Arrays.asList(null, null, null));
      } else {
        List<@Nullable Object> counts = countRows(before, after, context);
        if (counts.equals(NO_ROWS)
            && before != null
            && after != null
            && alike(before, after, context)) {
          continue;
        }
        row.addAll(counts);
      }
      rows.add(row);
    }
    return BatchSource.ofRows("diff", FIELDS, rows);
  }

  private static List<Pair> pairs(CatalogState from, CatalogState to) {
    return TableLineage.pairs(from, to).stream()
        .sorted(
            Comparator.comparing(CatalogDiff::nameOf).thenComparing(pair -> pair.after() != null))
        .toList();
  }

  private static String nameOf(Pair pair) {
    return requireNonNullElse(pair.after(), pair.before()).displayName();
  }

  private static String changeOf(Pair pair) {
    CatalogEntry before = pair.before();
    CatalogEntry after = pair.after();
    if (before == null || after == null) {
      return before == null ? TableDiff.ADDED : TableDiff.REMOVED;
    }
    return before.displayName().equals(after.displayName()) ? TableDiff.MODIFIED : "renamed";
  }

  private static boolean alike(TableEntry before, TableEntry after, MergeContext context) {
    VersionedTable old = context.tables().load(before);
    VersionedTable now = context.tables().load(after);
    return before.displayName().equals(after.displayName()) && old.shape().equals(now.shape());
  }

  /** How many rows were added, removed and modified. */
  public static List<@Nullable Object> countRows(
      @Nullable TableEntry before, @Nullable TableEntry after, MergeContext context) {
    Plan diff = TableDiff.plan(before, after, List.of(), context);
    List<Plan.Assignment> flags = new ArrayList<>();
    List<AggregateCall> counts = new ArrayList<>();
    for (String kind : List.of(TableDiff.ADDED, TableDiff.REMOVED, TableDiff.MODIFIED)) {
      Column flag = new Column(kind, DataType.BOOLEAN);
      flags.add(
          new Plan.Assignment(flag, Exprs.test("=", diff.columns().get(0), TableDiff.text(kind))));
      counts.add(
          new AggregateCall(
              new Column(kind, DataType.BIGINT), "count", List.of(), false, flag, List.of()));
    }
    try (BatchStream result =
        context.run(new Plan.Aggregate(new Plan.Project(diff, flags), List.of(), counts))) {
      return Objects.requireNonNull(result.next()).row(0);
    }
  }
}
