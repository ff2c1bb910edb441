package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.modify.Modification;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.sequence.SequenceRules;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code TRUNCATE TABLE}. */
public record Truncate(Ddl.Truncate syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    for (ResolvedName named : withChildren(context)) {
      ResolvedName place =
          new ResolvedName(
              context.transaction().latest(named.revision()), named.schema(), named.name());
      VersionedTable table = place.loadTable();
      context.transaction().recordRead(place.revision(), place.key());
      Modification.truncate(table, context);
      if (!table.entry().loads().equals(Loads.NONE)) {
        table.forgetLoads();
        table.declareTruncate();
      }
      context.save(place, table, "TRUNCATE TABLE");
      if (syntax.restartIdentity()) {
        restart(context, place.revision(), table.entry());
      }
      if (table.mergesAsBag()) {
        // Truncating an empty table may have recorded nothing. It still becomes an overwrite if the
        // transaction then writes rows.
        context
            .transaction()
            .recordDeletion(
                place.revision(), table.entry(), TableRange.WHOLE_TABLE.toOverwriteOf(table), null);
      }
    }
    return Result.count(0);
  }

  /** The named tables and, with {@code CASCADE}, all that refer to them. */
  private List<ResolvedName> withChildren(StatementContext context) {
    List<ResolvedName> places =
        new ArrayList<>(syntax.tables().stream().map(context::writable).toList());
    for (int next = 0; next < places.size(); next++) {
      ResolvedName place = places.get(next);
      for (Reference reference :
          Reference.to(place.requireTable(), place.state(), place.revision().catalog()::load)) {
        TableEntry child = reference.child().entry();
        if (reference.rules().enforced()
            && places.stream().noneMatch(listed -> listed.key().equals(child.key()))) {
          if (!syntax.cascade()) {
            throw SqlState.NOT_SUPPORTED.error(
                "Truncating %s alone is not supported, since the foreign key '%s' of %s refers to it. List both, or add CASCADE.",
                place, reference.key().name(), child.displayName());
          }
          places.add(new ResolvedName(place.revision(), child.schema(), child.name()));
        }
      }
    }
    return places;
  }

  private static void restart(StatementContext context, Revision branch, TableEntry table) {
    CatalogState state = context.transaction().latest(branch).state();
    for (Map.Entry<Integer, Sequence> identity : table.definition().identities().entrySet()) {
      state =
          state.redefining(
              table,
              definition ->
                  definition.withIdentity(
                      identity.getKey(), SequenceRules.restarted(identity.getValue())));
    }
    for (SequenceEntry owned : SequenceUses.ownedBy(table, state)) {
      state = state.with(owned.with(SequenceRules.restarted(owned.sequence())));
    }
    context.transaction().write(branch, state, "TRUNCATE TABLE " + table.displayName());
  }
}
