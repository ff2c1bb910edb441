package dev.anabranch.database.reference;

import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.Cells;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.KeyRules;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a new state of the catalog keeps its foreign keys, at the cost of the rows in which
 * it differs from a state that did. A statement has one such state, and a merge or a rebase has
 * two.
 *
 * <p>A key that is {@code NOT VALID} is broken only by an orphan that is new to every side:
 *
 * <pre>
 * ours            theirs          merged
 * parent 1        parent 1        parent 1, child of 9   fine: theirs had that orphan
 *                 child of 9
 * child of 1      no parent 1     child of 1             a new orphan
 * </pre>
 */
public final class ReferenceCheck {
  private final StateChange ours;
  private final @Nullable StateChange theirs;
  private final boolean keepsRowsWhole;

  private record Declared(TableEntry child, Constraint.ForeignKey key) {}

  private ReferenceCheck(StateChange ours, @Nullable StateChange theirs, boolean keepsRowsWhole) {
    this.ours = ours;
    this.theirs = theirs;
    this.keepsRowsWhole = keepsRowsWhole;
  }

  public static ReferenceCheck ofEdit(StateChange edit) {
    return new ReferenceCheck(edit, null, false);
  }

  /** Both changes lead to the merged state. */
  public static ReferenceCheck ofMerge(StateChange fromOurs, StateChange fromTheirs) {
    return new ReferenceCheck(fromOurs, fromTheirs, false);
  }

  /** The same, where every row of the result is a row of one side. */
  public static ReferenceCheck ofRebase(StateChange fromHead, StateChange fromEdited) {
    return new ReferenceCheck(fromHead, fromEdited, true);
  }

  /** True only if look-ups show that there is no violation. It runs no operator. */
  public boolean surelyHolds(BiPredicate<TableEntry, Constraint.ForeignKey> wanted) {
    for (Declared declared : concerned(wanted)) {
      Reference reference = resolve(declared).orElse(null);
      if (reference == null ? !wasDangling(declared) : !surelyHolds(reference)) {
        return false;
      }
    }
    return true;
  }

  public List<Violation> violations(
      BiPredicate<TableEntry, Constraint.ForeignKey> wanted, QueryContext context) {
    List<Violation> found = new ArrayList<>(0);
    for (Declared declared : concerned(wanted)) {
      Constraint.ForeignKey key = declared.key();
      Reference reference = resolve(declared).orElse(null);
      if (reference == null ? !wasDangling(declared) : lostItsTarget(reference)) {
        String parent =
            Reference.parentOf(key, ours.before())
                .map(TableEntry::displayName)
                .orElse(key.referencedSchema() + "." + key.referencedTable());
        found.add(new Violation(declared.child(), key, parent, null));
      } else if (reference != null && !surelyHolds(reference)) {
        KeyPlans plans = new KeyPlans(reference, context);
        newOrphans(reference, plans)
            .flatMap(values -> plans.describeChildren(reference.child(), values))
            .ifPresent(
                rows ->
                    found.add(
                        new Violation(declared.child(), key, reference.parent().name(), rows)));
      }
    }
    return found;
  }

  /** The enforced keys of the tables that differ from ours, and those that refer to them. */
  private List<Declared> concerned(BiPredicate<TableEntry, Constraint.ForeignKey> wanted) {
    Map<String, Declared> keys = new LinkedHashMap<>();
    for (Trie.Difference<CatalogEntry> difference : ours.differences()) {
      if (difference.after() instanceof TableEntry table) {
        add(table, key -> true, keys);
      }
      if (difference.before() instanceof TableEntry parent) {
        ours.after()
            .referringTo(parent)
            .forEach(child -> add(child, key -> key.mayReferTo(parent), keys));
      }
    }
    List<Declared> chosen = new ArrayList<>(keys.values());
    chosen.removeIf(declared -> !wanted.test(declared.child(), declared.key()));
    return chosen;
  }

  private static void add(
      TableEntry child, Predicate<Constraint.ForeignKey> test, Map<String, Declared> keys) {
    for (Constraint.ForeignKey key : child.definition().foreignKeys()) {
      if (key.rules().enforced() && test.test(key)) {
        keys.putIfAbsent(Reference.idOf(child, key), new Declared(child, key));
      }
    }
  }

  private Optional<Reference> resolve(Declared declared) {
    return Reference.of(declared.key(), ours.load(declared.child()), ours.after(), ours::load);
  }

  /**
   * Format 1 could drop a parent, and other engines can drop its columns. Its keys then ask nothing
   * of any row.
   */
  private boolean wasDangling(Declared declared) {
    return isDanglingIn(ours, declared)
        || (theirs != null && declared.key().parent() == null && isDanglingIn(theirs, declared));
  }

  private static boolean isDanglingIn(StateChange side, Declared declared) {
    TableEntry child = side.earlier(declared.child()).orElse(null);
    return child != null
        && child.definition().constraint(declared.key().name()).orElse(null)
            instanceof Constraint.ForeignKey key
        && Reference.of(key, side.load(child), side.before(), side::load).isEmpty();
  }

  /** A key of format 1 may never have had a unique key to refer to. */
  private boolean lostItsTarget(Reference reference) {
    return reference.target().isEmpty()
        && (reference.rules().status() == KeyRules.Status.VALID
            || Stream.of(ours, theirs)
                .anyMatch(
                    side ->
                        side != null
                            && in(side, reference).flatMap(Reference::target).isPresent()));
  }

  /** The enforced key on that side which is like this one. */
  private static Optional<Reference> in(StateChange side, Reference reference) {
    TableEntry child = side.earlier(reference.child().entry()).orElse(null);
    TableEntry parent = side.earlier(reference.parent().entry()).orElse(null);
    if (child == null || parent == null) {
      return Optional.empty();
    } else if (reference.key().parent() != null
        && child.definition().equals(reference.child().entry().definition())
        && parent.equalsButForHandle(reference.parent().entry())) {
      return Optional.of(reference);
    }
    return child.definition().foreignKeys().stream()
        .filter(key -> key.rules().enforced())
        .flatMap(key -> Reference.of(key, side.load(child), side.before(), side::load).stream())
        .filter(reference::isLike)
        .min(Comparator.comparing(known -> known.rules().status()));
  }

  /** Whether that side had the key, and checked it for as many rows as is asked now. */
  private static boolean heldIn(StateChange side, Reference reference) {
    return in(side, reference)
        .filter(
            known ->
                known.rules().status() == KeyRules.Status.VALID
                    || reference.rules().status() != KeyRules.Status.VALID)
        .isPresent();
  }

  /** Null unless their side vouches for the key. Another engine's writes were never checked. */
  private @Nullable StateChange vouching(Reference reference) {
    return theirs != null
            && !reference.child().definition().unverified()
            && !reference.parent().definition().unverified()
            && heldIn(theirs, reference)
        ? theirs
        : null;
  }

  private boolean surelyHolds(Reference reference) {
    if (lostItsTarget(reference)) {
      return false;
    }
    StateChange other = vouching(reference);
    boolean held = heldIn(ours, reference);
    if (other != null
        && ((held && keepsRowsWhole) ? !crosses(reference, other) : !touches(other, reference))) {
      return true;
    } else if (held) {
      return new OrphanProbe(reference, ours).findsNone();
    }
    return other != null
        ? new OrphanProbe(reference, other).findsNone()
        : theirs == null && reference.rules().status() == KeyRules.Status.NOT_VALID;
  }

  private static boolean touches(StateChange side, Reference reference) {
    return side.changes(reference.child().entry()) || side.changes(reference.parent().entry());
  }

  /** Whether one side wrote to the child, and the other to the parent. */
  private boolean crosses(Reference reference, StateChange other) {
    TableEntry child = reference.child().entry();
    TableEntry parent = reference.parent().entry();
    return (ours.changes(child) && other.changes(parent))
        || (ours.changes(parent) && other.changes(child));
  }

  private Optional<Plan> newOrphans(Reference reference, KeyPlans plans) {
    StateChange other = vouching(reference);
    if (reference.rules().status() == KeyRules.Status.VALID) {
      StateChange side = heldIn(ours, reference) ? ours : other;
      return side == null ? Optional.of(plans.orphans()) : plans.newOrphans(side);
    }
    Optional<Plan> newToUs = plans.newOrphans(ours);
    if (other == null) {
      return newToUs;
    }
    List<Plan> hadParent =
        Stream.of(ours, other)
            .flatMap(side -> side.earlier(reference.parent().entry()).map(side::load).stream())
            .filter(parent -> !TableRows.positions(parent, reference.parentFieldIds()).contains(-1))
            .map(plans::keysOf)
            .toList();
    return newToUs.flatMap(
        values ->
            plans
                .newOrphans(other)
                .map(newToThem -> KeyPlans.join(Plan.JoinKind.SEMI, values, newToThem))
                .map(
                    newToBoth ->
                        KeyPlans.join(Plan.JoinKind.SEMI, newToBoth, Cells.union(hadParent))));
  }
}
