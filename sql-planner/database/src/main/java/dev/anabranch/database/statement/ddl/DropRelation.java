package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** {@code DROP TABLE} and {@code DROP VIEW}. Earlier commits keep what was dropped. */
public record DropRelation(Ddl.Drop syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    Map<RelationEntry, Revision> dropped = new LinkedHashMap<>();
    for (TableName name : syntax.names()) {
      ResolvedName place = context.writable(name);
      ExistenceChecks.find(place, syntax.kind(), syntax.ifExists())
          .ifPresent(entry -> dropped.put(entry, place.revision()));
    }
    dropped.forEach(
        (entry, before) -> {
          CatalogState present = context.transaction().latest(before).state();
          CatalogState state =
              without(
                  context,
                  before,
                  present,
                  entry,
                  other -> syntax.cascade() || dropped.containsKey(other));
          context
              .transaction()
              .write(before, state, "DROP " + syntax.kind() + " " + entry.displayName());
        });
    // Only now, since tables that refer to each other may go together.
    dropped.forEach(
        (entry, before) -> {
          if (entry instanceof TableEntry table) {
            CatalogState state = context.transaction().latest(before).state();
            context
                .transaction()
                .write(
                    before,
                    withoutRemains(table, before, state, syntax.cascade()),
                    "DROP TABLE " + entry.displayName());
          }
        });
    return Result.count(0);
  }

  /**
   * Removes the entry, and the views that read it, from {@code state}. Fails if one of those views
   * is not {@code allowed} to be dropped.
   */
  static CatalogState without(
      StatementContext context,
      Revision before,
      CatalogState state,
      RelationEntry entry,
      Predicate<RelationEntry> allowed) {
    CatalogState rest = state.without(entry);
    for (CatalogEntry dependent : Dependents.of(context, before, entry)) {
      if (!(dependent instanceof ViewEntry view)) {
        context.warn(
            "The check %s reads %s, and will fail from now on. Replace or drop it."
                .formatted(dependent.name(), entry.displayName()));
      } else if (allowed.test(view) || view.partition() != null) {
        rest = rest.without(view);
      } else {
        throw SqlState.DEPENDENT_OBJECTS.error(
            "The view %s reads %s on %s. Drop it first, or add CASCADE to drop both.",
            view.displayName(), entry.displayName(), before);
      }
    }
    return rest;
  }

  /** Removes the keys that referred to a dropped table, and the sequences that it owned. */
  static CatalogState withoutRemains(
      TableEntry table, Revision before, CatalogState state, boolean cascade) {
    return SequenceUses.withoutOwned(
        table, Set.of(), ForeignKeys.withoutBroken(table, before, state, cascade), cascade);
  }
}
