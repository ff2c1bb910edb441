package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.resolve.Lookups;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds the views and checks that read a table or a view. They are stored as text, so it binds
 * them.
 */
final class Dependents {
  private Dependents() {}

  /** Those that read it directly or through other views. */
  static List<CatalogEntry> of(
      StatementContext context, Revision revision, RelationEntry relation) {
    List<CatalogEntry> all = new ArrayList<>(revision.state().entries(ViewEntry.class));
    all.addAll(revision.state().entries(CheckEntry.class));
    all.sort(Comparator.comparing(CatalogEntry::key));
    List<CatalogEntry> found = new ArrayList<>(List.of(relation));
    for (int next = 0; next < found.size(); next++) {
      CatalogEntry read = found.get(next);
      for (CatalogEntry candidate : all) {
        if (mentions(candidate, read)
            && !found.contains(candidate)
            && reads(context, revision, candidate, read)) {
          found.add(candidate);
        }
      }
    }
    return found.subList(1, found.size());
  }

  /**
   * Warns of each view or check that worked before a change to {@code relation}, and no longer
   * does.
   */
  static void warnIfBroken(
      StatementContext context, Revision before, CatalogState after, RelationEntry relation) {
    for (CatalogEntry dependent : of(context, before, relation)) {
      if (after.entry(dependent.key()).isPresent()
          && lookupsOf(context, before.withState(after), dependent).isEmpty()) {
        context.warn(
            "The %s %s reads %s, and no longer works. Replace or drop it."
                .formatted(
                    dependent instanceof ViewEntry ? "view" : "check",
                    dependent.displayName(),
                    relation.displayName()));
      }
    }
  }

  /** A cheap test on the SQL text, which avoids binding most candidates. */
  private static boolean mentions(CatalogEntry candidate, CatalogEntry read) {
    String sql =
        candidate instanceof ViewEntry view
            ? view.sql()
            : candidate instanceof CheckEntry check ? check.sql() : null;
    return sql != null && Parser.mayName(sql, read.name());
  }

  private static boolean reads(
      StatementContext context, Revision revision, CatalogEntry candidate, CatalogEntry read) {
    return lookupsOf(context, revision, candidate)
        .filter(found -> found.include(revision, read))
        .isPresent();
  }

  /** Empty if the view or check does not bind. */
  private static Optional<Lookups> lookupsOf(
      StatementContext context, Revision revision, CatalogEntry entry) {
    try {
      if (entry instanceof ViewEntry view) {
        return Optional.of(context.lookupsOf(view.sql(), view.defaultSchema(), revision));
      }
      CheckEntry check = (CheckEntry) entry;
      return Optional.of(context.lookupsOf(check.sql(), check.defaultSchema(), revision));
    } catch (AnabranchException e) {
      context.evaluation().cancellation().check();
      return Optional.empty();
    }
  }
}
