package dev.anabranch.database.diff;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.definition.DefinitionChange;
import dev.anabranch.database.definition.SchemaDiff;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.commit.CatalogState;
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
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code SHOW DIFF}: a row for each object that differs. Compaction is no difference, and nor is a
 * rebuild that changes nothing.
 */
public final class CatalogDiff {
  public static final List<Field> FIELDS =
      List.of(
          new Field("contentName", DataType.VARCHAR),
          new Field("change", DataType.VARCHAR),
          new Field("rowsAdded", DataType.BIGINT),
          new Field("rowsRemoved", DataType.BIGINT),
          new Field("rowsModified", DataType.BIGINT));

  private static final List<Object> NO_ROWS = List.of(0L, 0L, 0L);

  /**
   * An object that differs.
   *
   * @param counts as {@link #countRows} gives them; nulls if it is no table
   */
  public record Difference(
      Pair pair, List<DefinitionChange> definition, List<@Nullable Object> counts) {
    public CatalogEntry latest() {
      return SchemaDiff.latest(pair);
    }

    public String change() {
      CatalogEntry before = pair.before();
      CatalogEntry after = pair.after();
      if (before == null || after == null) {
        return before == null ? TableDiff.ADDED : TableDiff.REMOVED;
      }
      return before.displayName().equals(after.displayName()) ? TableDiff.MODIFIED : "renamed";
    }
  }

  private CatalogDiff() {}

  public static RowSource between(CatalogState from, CatalogState to, MergeContext context) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Difference difference : differences(from, to, context)) {
      List<@Nullable Object> row =
          new ArrayList<>(List.of(difference.latest().displayName(), difference.change()));
      row.addAll(difference.counts());
      rows.add(row);
    }
    return BatchSource.ofRows("diff", FIELDS, rows);
  }

  public static List<Difference> differences(
      CatalogState from, CatalogState to, MergeContext context) {
    SchemaDiff definitions = new SchemaDiff(from, to, context.tables());
    List<Difference> differences = new ArrayList<>();
    for (Pair pair : definitions.pairs()) {
      List<@Nullable Object> counts = countRows(pair, context);
      List<DefinitionChange> definition = definitions.of(pair);
      if (!definition.isEmpty() || !counts.equals(NO_ROWS)) {
        differences.add(new Difference(pair, definition, counts));
      }
    }
    return differences;
  }

  /** Nulls if the object is no table. */
  public static List<@Nullable Object> countRows(Pair pair, MergeContext context) {
    TableEntry before = pair.before() instanceof TableEntry table ? table : null;
    TableEntry after = pair.after() instanceof TableEntry table ? table : null;
    return before == null && after == null
        ? Arrays.asList(null, null, null)
        : countRows(before, after, context);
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
