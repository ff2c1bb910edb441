package dev.anabranch.database.diff;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.lineage.ColumnLineage;
import dev.anabranch.storage.lineage.TableLineage.Pair;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A table's diff for a person to read: both versions under one list of columns, in order, with the
 * cells that differ.
 */
public final class ChangedRows {
  /** More would slow the sort, and seldom decide it. */
  private static final int MOST_SORT_COLUMNS = 32;

  /**
   * A column, as each version declares it.
   *
   * @param keyPosition its place in the latest version's primary key, or -1
   */
  public record PairedColumn(@Nullable Field before, @Nullable Field after, int keyPosition) {}

  /** A value in a column that the version has. */
  public record Cell(@Nullable Object value, DataType type) {}

  /**
   * One row of the diff. Its cells are null in the columns that a version lacks, and there are none
   * if it lacks the row.
   *
   * @param changed the positions of the columns in which a modified row differs
   */
  public record ChangedRow(
      String kind,
      List<@Nullable Cell> before,
      List<@Nullable Cell> after,
      List<Integer> changed) {}

  /** Where the plan has a column. It is not {@code compared} if it was dropped. */
  private record Place(
      @Nullable Column before, @Nullable Column after, @Nullable DataType compared) {
    Expr value(@Nullable Column side) {
      DataType type = requireNonNull(compared);
      return side == null ? Exprs.nullOf(type) : Exprs.cast(side, type);
    }
  }

  private final MergeContext context;
  private final Plan diff;
  private final Column kind;
  private final List<PairedColumn> columns = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();
  private final boolean pairsByKey;

  /** At least one side of the pair is a table. */
  public ChangedRows(Pair pair, MergeContext context) {
    TableEntry before = (TableEntry) pair.before();
    TableEntry after = (TableEntry) pair.after();
    VersionedTable from = context.tables().load(requireNonNullElse(before, after));
    VersionedTable to = context.tables().load(requireNonNullElse(after, before));
    this.context = context;
    this.diff = TableDiff.plan(before, after, List.of(), context);
    this.kind = diff.columns().get(0);
    Map<Integer, Integer> laterIds = ColumnLineage.pairs(from, to);
    List<Integer> key = to.shape().key();
    List<Integer> oldKey = from.shape().key();
    this.pairsByKey =
        !key.isEmpty()
            && key.size() == oldKey.size()
            && oldKey.stream()
                .allMatch(id -> key.contains(laterIds.getOrDefault(id, ComparedColumn.NONE)));
    lineUp(from, to, laterIds);
  }

  /** The later version's columns, and then those that were dropped. */
  private void lineUp(VersionedTable from, VersionedTable to, Map<Integer, Integer> laterIds) {
    List<Integer> fromIds = from.schema().columns().stream().map(NestedField::fieldId).toList();
    List<Integer> toIds = to.schema().columns().stream().map(NestedField::fieldId).toList();
    Map<Integer, Integer> earlierIds = new HashMap<>();
    laterIds.forEach((earlier, later) -> earlierIds.put(later, earlier));
    List<List<Integer>> ids = new ArrayList<>();
    toIds.forEach(id -> ids.add(List.of(earlierIds.getOrDefault(id, ComparedColumn.NONE), id)));
    fromIds.stream()
        .filter(id -> !laterIds.containsKey(id))
        .forEach(id -> ids.add(List.of(id, ComparedColumn.NONE)));
    Map<List<Integer>, DataType> compared = new HashMap<>();
    ComparedColumn.allOf(DiffVersion.of(from, from, to), DiffVersion.of(to, from, to))
        .forEach(column -> compared.put(List.of(column.from(), column.to()), column.type()));
    List<Column> output = diff.columns();
    List<Integer> key = to.shape().key();
    for (List<Integer> both : ids) {
      int old = fromIds.indexOf(both.get(0));
      int now = toIds.indexOf(both.get(1));
      columns.add(
          new PairedColumn(
              old < 0 ? null : from.columns().get(old),
              now < 0 ? null : to.columns().get(now),
              key.indexOf(both.get(1))));
      places.add(
          new Place(
              old < 0 ? null : output.get(1 + old),
              now < 0 ? null : output.get(1 + fromIds.size() + now),
              compared.get(both)));
    }
  }

  public List<PairedColumn> columns() {
    return columns;
  }

  /** If not, a changed row is one removed and one added. */
  public boolean pairsByKey() {
    return pairsByKey;
  }

  /** For each column, the number of rows that were modified in it. */
  public List<Long> modifiedByColumn() {
    List<Plan.Assignment> flags = flags();
    List<AggregateCall> counts =
        flags.stream()
            .map(
                flag ->
                    new AggregateCall(
                        new Column("count", DataType.BIGINT),
                        "count",
                        List.of(),
                        false,
                        flag.column(),
                        List.of()))
            .toList();
    try (BatchStream result =
        context.run(new Plan.Aggregate(new Plan.Project(diff, flags), List.of(), counts))) {
      return requireNonNull(result.next()).row(0).stream().map(Long.class::cast).toList();
    }
  }

  private List<Plan.Assignment> flags() {
    return places.stream()
        .map(
            place ->
                new Plan.Assignment(
                    new Column("changed", DataType.BOOLEAN),
                    place.compared() == null
                        ? Exprs.FALSE
                        : Exprs.and(
                            is(TableDiff.MODIFIED),
                            Exprs.test(
                                "not",
                                Cells.same(
                                    place.value(place.before()), place.value(place.after()))))))
        .toList();
  }

  private Expr is(String wanted) {
    return Exprs.test("=", kind, TableDiff.text(wanted));
  }

  /**
   * Reads the first rows.
   *
   * @param only the one kind of change to read, or null for all
   * @param sorted whether to order them by their key, or else by their values, which reads them all
   */
  public void read(@Nullable String only, boolean sorted, long limit, Consumer<ChangedRow> reader) {
    Plan rows = only == null ? diff : new Plan.Filter(diff, is(only));
    List<Plan.Assignment> flags = flags();
    Plan first =
        new Plan.Limit(
            sorted ? sort(rows) : rows,
            new Expr.Literal(0L, DataType.BIGINT),
            new Expr.Literal(limit, DataType.BIGINT));
    Plan plan = Plan.Project.extend(first, flags);
    Map<Column, Integer> positions = new HashMap<>();
    plan.columns().forEach(column -> positions.put(column, positions.size()));
    int firstFlag = positions.size() - flags.size();
    try (BatchStream result = context.run(plan)) {
      for (Batch batch = result.next(); batch != null; batch = result.next()) {
        for (int i = 0; i < batch.size(); i++) {
          List<@Nullable Object> row = batch.row(i);
          String change = String.valueOf(row.get(0));
          reader.accept(
              new ChangedRow(
                  change,
                  change.equals(TableDiff.ADDED) ? List.of() : cells(row, positions, Place::before),
                  change.equals(TableDiff.REMOVED)
                      ? List.of()
                      : cells(row, positions, Place::after),
                  IntStream.range(0, flags.size())
                      .filter(flag -> Objects.equals(row.get(firstFlag + flag), true))
                      .boxed()
                      .toList()));
        }
      }
    }
  }

  private List<@Nullable Cell> cells(
      List<@Nullable Object> row,
      Map<Column, Integer> positions,
      Function<Place, @Nullable Column> side) {
    List<@Nullable Cell> cells = new ArrayList<>();
    for (Place place : places) {
      Column column = side.apply(place);
      cells.add(
          column == null
              ? null
              : new Cell(row.get(requireNonNull(positions.get(column))), column.type()));
    }
    return cells;
  }

  /** Of two rows that tie, the removed one is first. */
  private Plan sort(Plan rows) {
    List<Plan.Assignment> values =
        IntStream.range(0, places.size())
            .boxed()
            .filter(i -> !pairsByKey || columns.get(i).keyPosition() >= 0)
            .sorted(Comparator.comparing(i -> pairsByKey ? columns.get(i).keyPosition() : i))
            .map(places::get)
            .filter(
                place ->
                    place.before() != null
                        && place.after() != null
                        && !requireNonNull(place.compared()).kind().isNested())
            .limit(MOST_SORT_COLUMNS)
            .map(
                place ->
                    new Expr.Case(
                        List.of(
                            is(TableDiff.REMOVED),
                            place.value(place.before()),
                            place.value(place.after())),
                        requireNonNull(place.compared())))
            .map(value -> new Plan.Assignment(new Column("order", value.type()), value))
            .toList();
    List<Plan.SortKey> keys = new ArrayList<>();
    values.forEach(value -> keys.add(new Plan.SortKey(value.column(), false, false)));
    keys.add(new Plan.SortKey(kind, true, false));
    return new Plan.Sort(Plan.Project.extend(rows, values), keys);
  }
}
