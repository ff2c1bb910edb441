package dev.anabranch.database.diff;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.VersionedTable;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  private record Pair(@Nullable CatalogEntry before, @Nullable CatalogEntry after) {
    String name() {
      return requireNonNullElse(after, before).displayName();
    }

    String change() {
      if (before == null || after == null) {
        return before == null ? TableDiff.ADDED : TableDiff.REMOVED;
      }
      return before.displayName().equals(after.displayName()) ? TableDiff.MODIFIED : "renamed";
    }
  }

  private CatalogDiff() {}

  public static RowSource between(CatalogState from, CatalogState to, MergeContext context) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Pair pair : pairs(from, to)) {
      List<@Nullable Object> row = new ArrayList<>(List.of(pair.name(), pair.change()));
      TableEntry before = pair.before() instanceof TableEntry table ? table : null;
      TableEntry after = pair.after() instanceof TableEntry table ? table : null;
      if (before == null && after == null) {
        row.addAll(Arrays.asList(null, null, null));
      } else {
        List<@Nullable Object> counts = countRows(TableDiff.plan(before, after, context), context);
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

  /**
   * Pairs each object's two versions. Tables pair by id, so a renamed table is one pair, and a
   * replaced one is a removal and an addition.
   */
  private static List<Pair> pairs(CatalogState from, CatalogState to) {
    Map<String, CatalogEntry> before = new HashMap<>();
    List<CatalogEntry> after = new ArrayList<>();
    for (var difference : from.diff(to)) {
      if (difference.before() != null) {
        before.put(difference.before().identity(), difference.before());
      }
      if (difference.after() != null) {
        after.add(difference.after());
      }
    }
    List<Pair> pairs = new ArrayList<>();
    after.forEach(entry -> pairs.add(new Pair(before.remove(entry.identity()), entry)));
    before.values().forEach(entry -> pairs.add(new Pair(entry, null)));
    pairs.sort(Comparator.comparing(Pair::name).thenComparing(pair -> pair.after() != null));
    return pairs;
  }

  private static boolean alike(TableEntry before, TableEntry after, MergeContext context) {
    VersionedTable old = context.tables().load(before);
    VersionedTable now = context.tables().load(after);
    return before.displayName().equals(after.displayName()) && old.shape().equals(now.shape());
  }

  private static List<@Nullable Object> countRows(Plan diff, MergeContext context) {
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
