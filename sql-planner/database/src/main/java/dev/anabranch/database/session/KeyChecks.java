package dev.anabranch.database.session;

import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.reference.ReferenceCheck;
import dev.anabranch.database.reference.StateChange;
import dev.anabranch.database.reference.Violation;
import dev.anabranch.database.temporary.TemporaryCatalog;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.Transaction;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.KeyRules;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * Checks foreign keys when a statement ends or, if they are deferred, when its transaction does.
 */
record KeyChecks(StatementRun run) {
  private Transaction transaction() {
    return run.transaction();
  }

  /** {@code before} is what {@link Transaction#edited} gave when the statement began. */
  void afterStatement(List<Revision> before) {
    for (Revision after : transaction().edited()) {
      CatalogState old = after.catalog().state();
      for (Revision earlier : before) {
        old = earlier.isOn(after) ? earlier.state() : old;
      }
      if (old != after.state() && after.state().hasForeignKeys()) {
        CatalogState since = old;
        Set<String> putOff = new HashSet<>();
        check(
            StateChange.ofEdits(since, after.state(), run.accessTo(after)),
            after,
            (child, key) -> {
              boolean deferred = isDeferred(child, key, since);
              if (deferred) {
                putOff.add(Reference.idOf(child, key));
              }
              return !deferred;
            });
        putOff.forEach(
            key -> transaction().setDeferred(transaction().deferred().puttingOff(key, since)));
      }
    }
  }

  /** A key that the statement itself declares, validates or alters is checked at once. */
  private boolean isDeferred(TableEntry child, Constraint.ForeignKey key, CatalogState before) {
    return key.rules().timing() != KeyRules.Timing.NOT_DEFERRABLE
        && transaction().deferred().defers(Reference.idOf(child, key), key.rules().timing())
        && before
            .sameTable(child)
            .filter(old -> old.definition().constraints().contains(key))
            .isPresent();
  }

  /** Checks those of the keys that were put off which are {@code due}. */
  void checkDeferred(Predicate<String> due) {
    IdentityHashMap<CatalogState, Set<String>> bySince = new IdentityHashMap<>();
    transaction()
        .deferred()
        .unchecked()
        .forEach(
            (key, since) -> {
              if (due.test(key)) {
                bySince.computeIfAbsent(since, first -> new HashSet<>()).add(key);
              }
            });
    bySince.forEach(
        (since, keys) -> {
          for (Revision now : transaction().edited()) {
            if (now.isTemporary() == since.schema(TemporaryCatalog.SCHEMA).isPresent()) {
              check(
                  new StateChange(since, now.state(), List.of(), run.accessTo(now)),
                  now,
                  (child, key) -> keys.contains(Reference.idOf(child, key)));
            }
          }
          transaction().setDeferred(transaction().deferred().checked(keys));
        });
  }

  private void check(
      StateChange change,
      Revision revision,
      BiPredicate<TableEntry, Constraint.ForeignKey> wanted) {
    try (change) {
      List<Violation> violations = ReferenceCheck.ofEdit(change).violations(wanted, run);
      if (!violations.isEmpty()) {
        // The error tells a serializable transaction something about both tables.
        Violation first = violations.get(0);
        transaction().recordRead(revision, first.child().key());
        Reference.parentOf(first.key(), change.before())
            .ifPresent(parent -> transaction().recordRead(revision, parent.key()));
        throw first.toError();
      }
    }
  }

  /** {@code SET CONSTRAINTS}. No names means all. */
  void setTiming(List<List<String>> names, boolean deferred) {
    List<String> keys = names.stream().flatMap(name -> keysNamed(name).stream()).toList();
    if (!deferred) {
      checkDeferred(key -> keys.isEmpty() || keys.contains(key));
    }
    transaction().setDeferred(transaction().deferred().setting(keys, deferred));
  }

  private List<String> keysNamed(List<String> name) {
    String last = name.get(name.size() - 1);
    List<Revision> places = new ArrayList<>(transaction().edited());
    places.add(run.revision(run.ref()));
    transaction().temporary().ifPresent(places::add);
    List<String> keys = new ArrayList<>();
    for (Revision place : places) {
      for (TableEntry table : place.state().entries(TableEntry.class)) {
        Constraint found = table.definition().constraint(last).orElse(null);
        if (found == null
            || (name.size() > 1 && !Names.same(name.get(name.size() - 2), table.schema()))) {
          continue;
        } else if (!(found instanceof Constraint.ForeignKey key)
            || key.rules().timing() == KeyRules.Timing.NOT_DEFERRABLE) {
          throw SqlState.WRONG_OBJECT_TYPE.error(
              "The constraint '%s' of %s is not DEFERRABLE.", found.name(), table.displayName());
        }
        keys.add(Reference.idOf(table, (Constraint.ForeignKey) found));
      }
    }
    if (keys.isEmpty()) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "There is no constraint '%s'. information_schema.table_constraints lists them.", last);
    }
    return keys;
  }
}
