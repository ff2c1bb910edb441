package dev.anabranch.database.history;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.database.diff.ComparedColumn;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.lineage.ColumnLineage;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * How the rows of two versions are compared: as {@code table_diff} does, in the columns that they
 * have themselves, so that a later change of columns leaves earlier changes as they were.
 */
final class Comparison {
  private static final int NONE = VersionColumns.NONE;

  /** A column of the later version, and its position in the earlier one if it has any. */
  private record Pair(int before, int after) {}

  private final VersionColumns before;
  private final VersionColumns after;
  private final List<Pair> pairs = new ArrayList<>();
  private final List<Pair> key;
  private boolean keepsValues = true;

  private Comparison(
      VersionColumns before,
      VersionColumns after,
      Map<Integer, Integer> origins,
      Collection<Integer> dropped) {
    this.before = before;
    this.after = after;
    for (NestedField column : after.schema().columns()) {
      int id = column.fieldId();
      int origin = origins.getOrDefault(id, NONE);
      Pair pair =
          new Pair(before == after ? pairs.size() : before.positionOf(origin), pairs.size());
      pairs.add(pair);
      if (before != after) {
        // A column that comes back still has its values in the files.
        keepsValues &= origin == NONE ? !dropped.contains(id) : origin == id && printsAlike(pair);
      }
    }
    List<Pair> shared =
        pairs.stream()
            .filter(
                pair -> before.key().contains(pair.before()) && after.key().contains(pair.after()))
            .toList();
    boolean sameKey = shared.size() == before.key().size() && shared.size() == after.key().size();
    this.key = sameKey ? shared : List.of();
  }

  static Comparison of(HistoryStep step, Tables tables) {
    RowsVersion before = requireNonNullElse(step.before(), step.after());
    RowsVersion after = requireNonNullElse(step.after(), before);
    Map<Integer, Integer> origins = new HashMap<>();
    if (before.columns() != after.columns()) {
      ColumnLineage.pairs(tables.load(before.entry()), tables.load(after.entry()))
          .forEach((from, to) -> origins.put(to, from));
    }
    return new Comparison(
        before.columns(), after.columns(), origins, before.entry().droppedFieldIds());
  }

  /** Whether it is that of this step too. */
  boolean serves(HistoryStep step) {
    return before == after && step.columns().allMatch(columns -> columns == after);
  }

  private boolean printsAlike(Pair pair) {
    DataType from = before.fields().get(pair.before()).type();
    DataType to = after.fields().get(pair.after()).type();
    return from.kind() == to.kind() ? from.scale() == to.scale() : from.kind() == TypeKind.INT;
  }

  VersionColumns before() {
    return before;
  }

  VersionColumns after() {
    return after;
  }

  /** Whether a stored row that both versions share has the same values in both. */
  boolean keepsValues() {
    return keepsValues;
  }

  boolean hasKey() {
    return !key.isEmpty();
  }

  /** The shown columns in which the two sides of a change cannot differ. */
  Set<Integer> fixedColumns() {
    return hasKey()
        ? after.shownKey()
        : IntStream.range(0, after.shownCount()).boxed().collect(Collectors.toSet());
  }

  /**
   * One side's values to compare.
   *
   * @param stored its columns
   * @param shown its values as the result shows them
   */
  List<Expr> values(boolean ofBefore, boolean keyOnly, List<Column> stored, List<Expr> shown) {
    List<Expr> values = new ArrayList<>();
    for (Pair pair : keyOnly ? key : pairs) {
      DataType type = after.fields().get(pair.after()).type();
      DataType old = pair.before() == NONE ? type : before.fields().get(pair.before()).type();
      DataType both = ComparedColumn.common(old, type);
      int position = ofBefore ? pair.before() : pair.after();
      values.add(position == NONE ? Exprs.nullOf(both) : Exprs.cast(stored.get(position), both));
      // 1 and 1.0 are equal, but not if they are shown as text.
      for (int column = 0; !old.equals(type) && column < shown.size(); column++) {
        if (after.shown(column) == pair.after()) {
          values.add(shown.get(column));
        }
      }
    }
    return values;
  }
}
