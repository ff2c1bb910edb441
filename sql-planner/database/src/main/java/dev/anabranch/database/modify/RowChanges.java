package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What a statement does to a table, as a plan with a row for each row that it touches.
 *
 * @param plan starts with the new row's columns, if it {@code writes}. If it {@code deletes}, next
 *     come the old row's file and position (null if there is no old row), and a flag that says
 *     whether to write the new row.
 * @param assigned the positions of the columns whose values may change
 * @param matchedOn the field ids of a {@code MERGE INTO}'s {@code ON} columns, if the table has no
 *     key
 */
public record RowChanges(
    Plan plan,
    boolean writes,
    boolean deletes,
    Set<Integer> assigned,
    OnRepeat onRepeat,
    List<Integer> matchedOn) {
  RowChanges(Plan plan, boolean writes, boolean deletes, Set<Integer> assigned, OnRepeat onRepeat) {
    this(plan, writes, deletes, assigned, onRepeat, List.of());
  }

  /** What to do when a statement reaches the same row or key twice. */
  public sealed interface OnRepeat {}

  /** A stored row is changed only once. A repeated new key is an ordinary duplicate-key error. */
  public record ChangeOnce() implements OnRepeat {}

  /**
   * Reaching a stored row twice is a cardinality error, and so is repeating a new key of {@code
   * arbiters}.
   */
  record Refuse(String statement, List<UniqueKey> arbiters) implements OnRepeat {}

  /** A new row is left out if an earlier one had one of these keys. */
  record KeepFirst(List<UniqueKey> keys) implements OnRepeat {}

  RowChanges withPlan(Plan other) {
    return new RowChanges(other, writes, deletes, assigned, onRepeat, matchedOn);
  }

  boolean onlyDeletes() {
    return assigned.isEmpty();
  }

  /**
   * False if the first of several rows with a key wins, since sorting would change which is first.
   */
  boolean canBeSorted() {
    return !(onRepeat instanceof KeepFirst);
  }

  /**
   * Also false where the caller may match generated keys to its rows by their order, and where a
   * column to sort by is not computed yet.
   */
  boolean canBeSorted(VersionedTable table, boolean inOrder) {
    TableDefinition definition = table.definition();
    return canBeSorted()
        && (!inOrder || (definition.identities().isEmpty() && definition.defaults().isEmpty()))
        && table.sortOrder().fields().stream()
            .noneMatch(field -> definition.generated().containsKey(field.sourceId()));
  }

  Plan inOrderOf(VersionedTable table, boolean sorted) {
    return writes && sorted ? WritePlans.sorted(plan, table) : plan;
  }

  static RowChanges inserting(Plan rows, OnRepeat onRepeat) {
    return new RowChanges(rows, true, false, TargetTable.everyColumn(rows.columns()), onRepeat);
  }

  /**
   * Builds the {@code plan} of a change that deletes. {@code old} is a table scan's columns, ending
   * in the file and position; {@code counts} is true where the new row is to be written.
   */
  static Plan.Project project(
      Plan input, List<? extends Expr> newRow, List<Column> old, Expr counts) {
    List<Expr> values = new ArrayList<>(newRow);
    values.addAll(old.subList(old.size() - 2, old.size()));
    values.add(counts);
    List<Plan.Assignment> assignments = new ArrayList<>();
    for (Expr value : values) {
      int position = assignments.size();
      String name =
          position < newRow.size()
              ? old.get(position).name()
              : value instanceof Column column ? column.name() : "_written";
      assignments.add(new Plan.Assignment(new Column(name, value.type()), value));
    }
    return new Plan.Project(input, assignments);
  }
}
