package dev.anabranch.database.modify;

import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What a statement does to a table, as a plan with a row for each row that it touches.
 *
 * @param plan has the new row's columns if it {@code writes}. If it {@code deletes}, they are
 *     followed by the old row's file and position, null if there is none, and by whether the new
 *     row counts. Any later columns are not looked at.
 * @param assigned the columns that may get values that they did not have
 * @param matchedOn the ids of the columns that stand in for a key that the table lacks, if any
 */
record RowChanges(
    Plan plan,
    boolean writes,
    boolean deletes,
    Set<Integer> assigned,
    Repeats repeats,
    List<Integer> matchedOn) {
  RowChanges(Plan plan, boolean writes, boolean deletes, Set<Integer> assigned, Repeats repeats) {
    this(plan, writes, deletes, assigned, repeats, List.of());
  }

  /** What it means when a statement reaches one row or key twice. */
  sealed interface Repeats {}

  /** An old row changes once; a new key is an ordinary duplicate. */
  record ChangeOnce() implements Repeats {}

  /** An old row is a cardinality error. So is a new key among {@code arbiters}. */
  record Refuse(String statement, List<UniqueKey> arbiters) implements Repeats {}

  /** A new row is left out if an earlier one had one of these keys. */
  record KeepFirst(List<UniqueKey> keys) implements Repeats {}

  boolean onlyDeletes() {
    return assigned.isEmpty();
  }

  /** False where sorting would change which row is first. */
  boolean canBeSorted() {
    return !(repeats instanceof KeepFirst);
  }

  /** Also false where the caller will match generated keys to its rows by their order. */
  boolean canBeSorted(VersionedTable table, boolean inOrder) {
    return canBeSorted() && (!inOrder || table.definition().identities().isEmpty());
  }

  Plan inOrderOf(VersionedTable table, boolean sorted) {
    return writes && sorted ? WritePlans.sorted(plan, table) : plan;
  }

  static RowChanges inserting(Plan rows, Repeats repeats) {
    return new RowChanges(rows, true, false, TargetTable.everyColumn(rows.columns()), repeats);
  }

  /** The plan of a change that deletes; {@code old} is a scan's columns, the hidden ones last. */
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
