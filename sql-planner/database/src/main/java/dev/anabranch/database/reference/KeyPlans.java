package dev.anabranch.database.reference;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.merge.table.MergeQueries;
import dev.anabranch.database.merge.table.WrittenRows;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.engine.rowmerge.RowMultiset;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.source.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans over the values of one foreign key. Their columns are the key's, in its common types. */
final class KeyPlans {
  private final Reference reference;
  private final QueryContext context;

  KeyPlans(Reference reference, QueryContext context) {
    this.reference = reference;
    this.context = context;
  }

  /** The values of all the child's orphans. */
  Plan orphans() {
    return withoutParent(childValues());
  }

  /** The values that had fewer orphans before the change; empty if there can be none. */
  Optional<Plan> newOrphans(StateChange change) {
    Optional<WrittenRows> children = change.writtenIn(reference.child());
    if (children.isEmpty() || change.writtenIn(reference.parent()).isEmpty()) {
      return Optional.of(orphans());
    }
    List<Plan> parts = new ArrayList<>();
    net(children.get(), reference.key().fieldIds(), 1)
        .map(this::withoutParent)
        .ifPresent(parts::add);
    lostKeys(change)
        .map(lost -> join(Plan.JoinKind.SEMI, childValues(), lost))
        .ifPresent(parts::add);
    return parts.isEmpty() ? Optional.empty() : Optional.of(Cells.union(parts));
  }

  /** The keys that the parent had before the change, and has no more. */
  Optional<Plan> lostKeys(StateChange change) {
    return change
        .writtenIn(reference.parent())
        .flatMap(rows -> net(rows, reference.parentFieldIds(), -1))
        .map(lost -> join(Plan.JoinKind.ANTI, lost, keysOf(reference.parent())));
  }

  /** The values whose number rose, or fell. */
  private Optional<Plan> net(WrittenRows rows, List<Integer> fieldIds, int sign) {
    List<RowSource> wanted = sign > 0 ? rows.added() : rows.removed();
    List<RowSource> others = sign > 0 ? rows.removed() : rows.added();
    List<Integer> positions = rows.positions(fieldIds);
    if (wanted.isEmpty()) {
      return Optional.empty();
    } else if (others.isEmpty()) {
      return Optional.of(values(LocatedRows.of(wanted), positions));
    }
    Plan more = values(LocatedRows.of(wanted), positions);
    Plan fewer = values(LocatedRows.of(others), positions);
    RowMultiset net =
        RowMultiset.of(
            List.of(
                new RowMultiset.Term(more, more.columns(), 0, 1),
                new RowMultiset.Term(fewer, fewer.columns(), 0, -1)));
    return Optional.of(
        Plan.Project.keep(
            net.where(net.compare(0, ">")).plan(), net.identity().subList(0, positions.size())));
  }

  private Plan withoutParent(Plan values) {
    List<Expr> given =
        values.columns().stream().map(part -> Exprs.test("is not null", part)).toList();
    Plan referring =
        new Plan.Filter(values, reference.rules().matchFull() ? Exprs.or(given) : Exprs.and(given));
    return join(Plan.JoinKind.ANTI, referring, keysOf(reference.parent()));
  }

  private Plan childValues() {
    return values(
        rowsOf(reference.child()),
        TableRows.positions(reference.child(), reference.key().fieldIds()));
  }

  /** The keys of any version of the parent that has these columns. */
  Plan keysOf(VersionedTable parent) {
    return values(rowsOf(parent), TableRows.positions(parent, reference.parentFieldIds()));
  }

  LocatedRows rowsOf(VersionedTable table) {
    return LocatedRows.of(TableRows.source(table, context));
  }

  Plan values(LocatedRows rows, List<Integer> positions) {
    return Cells.select(rows.plan(), comparable(rows.values(positions)));
  }

  List<Expr> comparable(List<Column> values) {
    List<Expr> converted = new ArrayList<>();
    for (Column value : values) {
      converted.add(Exprs.cast(value, requireNonNull(reference.commonType(converted.size()))));
    }
    return converted;
  }

  /** Joins some version of the child to rows whose first columns are values of the key. */
  LocatedRows children(VersionedTable child, Plan.JoinKind kind, Plan values, String equality) {
    LocatedRows rows = rowsOf(child);
    List<Expr> referring =
        comparable(rows.values(TableRows.positions(child, reference.key().fieldIds())));
    return rows.in(
        Plan.Join.of(kind, rows.plan(), values, compare(equality, referring, values.columns())));
  }

  static Plan join(Plan.JoinKind kind, Plan left, Plan right) {
    return Plan.Join.of(kind, left, right, compare("=", left.columns(), right.columns()));
  }

  static Expr compare(String operator, List<? extends Expr> left, List<? extends Expr> right) {
    return Exprs.and(
        IntStream.range(0, left.size())
            .mapToObj(i -> Exprs.test(operator, left.get(i), right.get(i)))
            .toList());
  }

  /** Some of the child's rows that have these values, for a message; empty if there are none. */
  Optional<String> describeChildren(VersionedTable child, Plan values) {
    if (!MergeQueries.hasRows(values, context)) {
      return Optional.empty();
    }
    LocatedRows rows =
        children(
            child,
            Plan.JoinKind.SEMI,
            values,
            reference.rules().matchFull() ? "is not distinct from" : "=");
    List<Integer> shown =
        Stream.concat(child.shape().key().stream(), reference.key().fieldIds().stream())
            .distinct()
            .toList();
    return MergeQueries.sample(
        Plan.Project.keep(rows.plan(), rows.values(TableRows.positions(child, shown))), context);
  }
}
