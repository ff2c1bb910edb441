package dev.anabranch.sqllogic.history;

import dev.anabranch.sqllogic.history.Provenance.Operation;
import dev.anabranch.sqllogic.history.Verdict.Conflict;
import dev.anabranch.sqllogic.history.Verdict.Unspecified;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The merge rules for a whole catalog. */
record CatalogMerge(Policy policy, World world) {
  /** All that the product may do: refuse, or arrive at one of the states. */
  record Outcomes(boolean mayRefuse, List<Map<Integer, Table>> states, boolean rowByRow) {
    boolean isCertain() {
      return states.size() + (mayRefuse ? 1 : 0) == 1;
    }
  }

  Outcomes merge(Commit target, Commit source) {
    Provenance provenance =
        new Provenance(Operation.MERGE, target.notIn(source), source.notIn(target));
    return merge(base(target, source).tables, target.tables, source.tables, provenance);
  }

  Outcomes pick(Commit target, Commit picked) {
    Provenance provenance =
        new Provenance(Operation.PICK, List.copyOf(target.ancestry), List.of(picked));
    return merge(picked.parent().tables, target.tables, picked.tables, provenance);
  }

  Outcomes revert(Commit target, Commit undone) {
    Provenance provenance =
        new Provenance(Operation.REVERT, List.copyOf(target.ancestry), List.of(undone));
    return merge(undone.tables, target.tables, undone.parent().tables, provenance);
  }

  /** Several bases merge into a virtual one. */
  private Commit base(Commit target, Commit source) {
    List<Commit> bases = target.basesWith(source);
    Commit virtual = bases.get(0);
    for (Commit next : bases.subList(1, bases.size())) {
      Outcomes outcomes = new CatalogMerge(Policy.CANCEL, world).merge(virtual, next);
      if (outcomes.mayRefuse()) {
        throw new Unspecified("bases that conflict");
      }
      virtual = new Commit(outcomes.states().get(0), List.of(virtual, next));
    }
    return virtual;
  }

  private Outcomes merge(
      Map<Integer, Table> base,
      Map<Integer, Table> target,
      Map<Integer, Table> source,
      Provenance provenance) {
    RebuildRules.requireNoOtherNamesakes(base, target, source);
    Set<Integer> ids = new TreeSet<>(target.keySet());
    ids.addAll(source.keySet());
    boolean mayRefuse = false;
    boolean rowByRow = false;
    List<Map<Integer, Table>> states = List.of(Map.of());
    for (int id : ids) {
      Table ours = target.get(id);
      Table theirs = source.get(id);
      Verdict verdict =
          world.past.rebuilt.contains(id)
              ? new RebuildRules(base.get(id), ours, theirs, world)
                  .judge(start -> judge(start, ours, theirs, provenance))
              : judge(base.get(id), ours, theirs, provenance);
      rowByRow |= wrote(base.get(id), ours) && wrote(base.get(id), theirs);
      List<Table> choices = new ArrayList<>();
      if (verdict.conflict() != Conflict.YES) {
        choices.add(verdict.merged());
      }
      if (verdict.conflict() != Conflict.NO) {
        if (policy.takesWholeTables()) {
          requirePlainNames(id, base, target, source);
          choices.add(policy == Policy.OVERWRITE ? theirs : ours);
        } else {
          mayRefuse = true;
        }
      }
      states = extend(states, id, choices);
    }
    List<Map<Integer, Table>> sound = states.stream().filter(CatalogMerge::namesDiffer).toList();
    if (sound.size() < states.size() && policy != Policy.CANCEL) {
      throw new Unspecified("a policy for one name on two tables");
    }
    return new Outcomes(mayRefuse || sound.size() < states.size(), sound, rowByRow);
  }

  private static boolean wrote(Table base, Table side) {
    return base != null && side != null && side.stamp() != base.stamp();
  }

  private static void requirePlainNames(
      int id, Map<Integer, Table> base, Map<Integer, Table> target, Map<Integer, Table> source) {
    List<Table> all = new ArrayList<>(base.values());
    all.addAll(target.values());
    all.addAll(source.values());
    String name = all.stream().filter(table -> table.id() == id).findAny().orElseThrow().name();
    if (all.stream().anyMatch(table -> (table.id() == id) != table.name().equals(name))) {
      throw new Unspecified("a whole table taken across a rename or a replacement");
    }
  }

  private static boolean namesDiffer(Map<Integer, Table> tables) {
    return tables.values().stream().map(Table::name).distinct().count() == tables.size();
  }

  private static List<Map<Integer, Table>> extend(
      List<Map<Integer, Table>> states, int id, List<Table> choices) {
    List<Map<Integer, Table>> extended = new ArrayList<>();
    for (Map<Integer, Table> state : states) {
      for (Table choice : choices) {
        Map<Integer, Table> next = new TreeMap<>(state);
        next.compute(id, (key, absent) -> choice);
        extended.add(next);
      }
    }
    return extended;
  }

  /** A side that only renamed the table may still hold an overwrite that its merge discarded. */
  private boolean mayClaim(Table base, Table side, boolean mergedIn) {
    return mergedIn
        && !base.isKeyed()
        && !base.name().equals(side.name())
        && world.past.claims.stream().anyMatch(claim -> claim.table() == base.id());
  }

  /** A table that we renamed is merged by its columns, and none of those can narrow. */
  private static boolean narrowsRenamed(Table base, Table ours, Table theirs) {
    return !base.name().equals(ours.name())
        && base.columns().entrySet().stream()
            .anyMatch(
                was ->
                    was.getValue().wide()
                        && !theirs.columns().getOrDefault(was.getKey(), was.getValue()).wide());
  }

  private Verdict judge(Table base, Table ours, Table theirs, Provenance provenance) {
    if (base == null) {
      if (ours != null && theirs != null) {
        if (!ours.name().equals(theirs.name())) {
          throw new Unspecified("one table that each side got under another name");
        }
        return new RebuildRules(null, ours, theirs, world)
            .judge(start -> judge(start, ours, theirs, provenance));
      }
      return new Verdict(Conflict.NO, Objects.requireNonNullElse(ours, theirs));
    }
    if (ours == null || theirs == null) {
      Table kept = Objects.requireNonNullElse(ours, theirs);
      return kept.hasContentOf(base) && kept.name().equals(base.name())
          ? new Verdict(Conflict.allowedIf(kept.stamp() != base.stamp()), null)
          : Verdict.CONFLICT;
    }
    if (TableMerge.differ(base.name(), ours.name(), theirs.name())) {
      return Verdict.CONFLICT;
    }
    String name = base.name().equals(ours.name()) ? theirs.name() : ours.name();
    Verdict verdict;
    if (theirs.stamp() == base.stamp()) {
      verdict =
          new Verdict(Conflict.allowedIf(mayClaim(base, theirs, provenance.mergedIn(false))), ours);
    } else if (ours.stamp() == base.stamp()) {
      boolean twice =
          !base.isKeyed() && provenance.arrivesTwice(base.id(), row -> true) != Conflict.NO;
      verdict =
          new Verdict(
              Conflict.allowedIf(
                  twice
                      || narrowsRenamed(base, ours, theirs)
                      || mayClaim(base, ours, provenance.mergedIn(true))),
              theirs);
    } else if (ours.stamp() == theirs.stamp()
        && !base.isKeyed()
        && provenance.involvesRevert(base.id())) {
      // The rows that the revert would bring back are the very ones that the target holds.
      verdict = new Verdict(Conflict.ALLOWED, ours);
    } else {
      verdict = new TableMerge(base, ours, theirs, policy).merge(provenance, world);
    }
    return verdict.merged() == null
        ? verdict
        : new Verdict(verdict.conflict(), verdict.merged().named(name));
  }
}
