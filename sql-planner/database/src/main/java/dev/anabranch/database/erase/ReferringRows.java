package dev.anabranch.database.erase;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.range.RangeQueries;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Refuses an erasure that would break a foreign key. It never changes another table. */
final class ReferringRows {
  private final MergeContext context;
  private final Set<List<Object>> checked = new HashSet<>();

  private ReferringRows(MergeContext context) {
    this.context = context;
  }

  static void refuse(RetainedVersions versions, MergeContext context) {
    ReferringRows check = new ReferringRows(context);
    for (Commit commit : versions.commits()) {
      versions
          .in(commit)
          .forEach(
              (entry, parent) -> {
                if (parent.erasedCount() > 0) {
                  Reference.to(entry, context.versions().stateOf(commit), context.tables()::load)
                      .stream()
                      .filter(reference -> reference.rules().enforced())
                      .forEach(reference -> check.refuse(reference, parent, versions, commit));
                }
              });
    }
  }

  private void refuse(
      Reference reference, StoredVersion parent, RetainedVersions versions, Commit commit) {
    VersionedTable child = reference.child();
    if (!checked.add(List.of(child.entry(), reference.key(), parent))) {
      return;
    }
    StoredVersion own = versions.in(commit).get(child.entry());
    if (anyIn(
        own == null ? LocatedRows.of(TableRows.source(child, context)) : own.remainingRows(),
        reference,
        parent,
        context)) {
      throw SqlState.FOREIGN_KEY_VIOLATION.error(
          "On the %s, rows of %s refer to rows that would be erased, by the foreign key %s. Nothing was changed. ERASE those rows first, or change them on each branch and tag.",
          versions.placesOf(commit).get(0), child.name(), reference.key().name());
    }
  }

  /** Whether one of these rows of the key's child refers to an erased row. */
  static boolean anyIn(
      LocatedRows rows, Reference reference, StoredVersion parent, QueryContext context) {
    Plan children =
        keysOf(rows, TableRows.positions(reference.child(), reference.key().fieldIds()), reference);
    Plan erased =
        keysOf(
            parent.erasedRows(),
            TableRows.positions(parent.table(), reference.parentFieldIds()),
            reference);
    return RangeQueries.anyMatch(
            Cells.join(Plan.JoinKind.SEMI, children, children.columns(), erased, erased.columns()),
            List.of(Exprs.TRUE),
            context)
        .get(0);
  }

  /** Those with no null, in the types in which the two sides compare. */
  private static Plan keysOf(LocatedRows rows, List<Integer> positions, Reference reference) {
    List<Column> columns = rows.values(positions);
    Plan known =
        new Plan.Filter(
            rows.plan(),
            Exprs.and(columns.stream().map(column -> Exprs.test("is not null", column)).toList()));
    return Cells.select(
        known,
        IntStream.range(0, columns.size())
            .mapToObj(i -> Exprs.cast(columns.get(i), requireNonNull(reference.commonType(i))))
            .toList());
  }
}
