package dev.anabranch.sqllogic.history;

import static dev.anabranch.sqllogic.history.Bags.minus;
import static dev.anabranch.sqllogic.history.Bags.plus;

import dev.anabranch.sqllogic.history.Provenance.Claims;
import dev.anabranch.sqllogic.history.Verdict.Conflict;
import dev.anabranch.sqllogic.history.Verdict.Unspecified;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The merge rules for the rows of a table with no key. */
final class BagMerge {
  private final int table;
  private final List<Row> was;
  private final List<Row> ours;
  private final List<Row> theirs;
  private final Consumer<String> events;
  private Conflict conflict = Conflict.NO;
  private Predicate<Row> countsOnce = row -> false;
  private boolean rangeContested;

  BagMerge(int table, List<Row> was, List<Row> ours, List<Row> theirs, Consumer<String> events) {
    this.table = table;
    this.was = was;
    this.ours = ours;
    this.theirs = theirs;
    this.events = events;
  }

  Conflict conflict() {
    return conflict;
  }

  /** {@code shared} are the columns that both sides have. */
  List<Row> merge(Provenance provenance, List<Claim> everMade, Set<Integer> shared) {
    boolean same = Bags.same(ours, theirs);
    if (same && !minus(was, ours).isEmpty()) {
      return ours;
    }
    Claims byUs = provenance.claimsOf(true, table, everMade);
    Claims byThem = provenance.claimsOf(false, table, everMade);
    judgeOverwrites(byUs, ours, theirs, shared, provenance.mergedIn(true));
    judgeOverwrites(byThem, theirs, ours, shared, provenance.mergedIn(false));
    if (same && rangeContested) {
      return ours;
    }
    judgeUpserts(byUs, byThem, provenance.lostUpserts(table));
    boolean claimed = everMade.stream().anyMatch(claim -> claim.table() == table);
    return plus(only(countsOnce, ours), mergeTheRest(provenance, claimed));
  }

  private void judgeOverwrites(
      Claims claims, List<Row> owner, List<Row> other, Set<Integer> shared, boolean mergedIn) {
    for (Claim claim :
        Stream.concat(claims.certain().stream(), claims.doubtful().stream()).toList()) {
      if (!(claim instanceof Claim.Overwrite overwrite)) {
        continue;
      }
      Predicate<Row> range = shared.contains(overwrite.column()) ? overwrite.range() : row -> true;
      if (!differs(range, was, other)) {
        continue;
      }
      boolean certain = claims.certain().contains(claim) && !(mergedIn && Bags.same(was, owner));
      rangeContested |= certain;
      boolean takesInRemovals =
          minus(only(range, other), was).isEmpty() && minus(only(range, owner), other).isEmpty();
      if (!takesInRemovals || !differs(range, owner, other)) {
        judgeOverlap(range, certain, "overwrite");
      }
    }
  }

  private void judgeUpserts(Claims byUs, Claims byThem, boolean lost) {
    plus(was, plus(ours, theirs)).stream()
        .map(row -> row.get(Table.ID))
        .distinct()
        .forEach(id -> judgeUpserts(id, byUs, byThem, lost));
  }

  private void judgeUpserts(int id, Claims byUs, Claims byThem, boolean lost) {
    Predicate<Row> key = row -> row.get(Table.ID) == id;
    Claim upsert = new Claim.Upsert(table, id);
    boolean certain = !lost && byUs.certain().contains(upsert) && byThem.certain().contains(upsert);
    boolean possible = Stream.of(byUs, byThem).allMatch(side -> mayHave(side, upsert, lost));
    if (possible && differs(key, was, ours) && differs(key, was, theirs)) {
      judgeOverlap(key, certain, "upsert");
    }
  }

  private static boolean mayHave(Claims side, Claim upsert, boolean lost) {
    return Stream.concat(side.certain().stream(), side.doubtful().stream())
        .anyMatch(claim -> claim.equals(upsert) || (lost && claim instanceof Claim.Upsert));
  }

  private void judgeOverlap(Predicate<Row> part, boolean certain, String cause) {
    if (differs(part, ours, theirs)) {
      conflict = conflict.or(certain ? Conflict.YES : Conflict.ALLOWED);
      events.accept(cause + (certain ? " conflicts" : " may conflict"));
    } else if (certain) {
      countsOnce = countsOnce.or(part);
      events.accept(cause + " counts once");
    } else {
      throw new Unspecified("equal rows under an " + cause + " that may no longer count");
    }
  }

  private List<Row> mergeTheRest(Provenance provenance, boolean claimed) {
    Predicate<Row> addsUp = countsOnce.negate();
    List<Row> weRemoved = only(addsUp, minus(was, ours));
    List<Row> theyRemoved = only(addsUp, minus(was, theirs));
    List<Row> weAdded = only(addsUp, minus(ours, was));
    List<Row> theyAdded = only(addsUp, minus(theirs, was));
    List<Row> bothRemoved = weRemoved.stream().filter(theyRemoved::contains).toList();
    if (bothRemoved.isEmpty()) {
      Conflict twice = provenance.arrivesTwice(table, addsUp);
      boolean harmless =
          Bags.same(was, ours) || Bags.same(was, theirs) || (claimed && theyAdded.isEmpty());
      note(harmless ? Conflict.allowedIf(twice != Conflict.NO) : twice);
      // A revert adds no new rows, so equal ones on the other side may be the very same.
      note(
          Conflict.allowedIf(
              provenance.involvesRevert(table) && !Collections.disjoint(weAdded, theyAdded)));
    } else if ((!weAdded.isEmpty() && !theyAdded.isEmpty())
        || bothRemoved.stream().anyMatch(row -> ours.contains(row) && theirs.contains(row))) {
      note(Conflict.YES);
    } else if (!weAdded.isEmpty() || !theyAdded.isEmpty()) {
      Conflict updated = provenance.updated(!weAdded.isEmpty(), table, bothRemoved);
      note(
          updated.or(
              provenance.arrivesTwice(table, addsUp) == Conflict.NO
                  ? Conflict.NO
                  : Conflict.ALLOWED));
      events.accept("a delete on both sides, and inserts on one: " + updated);
    }
    note(Conflict.allowedIf(!Collections.disjoint(bothRemoved, plus(ours, theirs))));
    return plus(minus(only(addsUp, ours), theyRemoved), theyAdded);
  }

  private void note(Conflict found) {
    conflict = conflict.or(found);
  }

  private static boolean differs(Predicate<Row> part, List<Row> left, List<Row> right) {
    return !Bags.same(only(part, left), only(part, right));
  }

  private static List<Row> only(Predicate<Row> wanted, List<Row> rows) {
    return rows.stream().filter(wanted).toList();
  }
}
