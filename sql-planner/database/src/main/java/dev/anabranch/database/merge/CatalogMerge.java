package dev.anabranch.database.merge;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.Versioning.Policy;
import dev.anabranch.database.merge.BrokenViews.Broken;
import dev.anabranch.database.merge.MergeRules.Resolution;
import dev.anabranch.database.merge.table.Conflict;
import dev.anabranch.database.merge.table.Sides;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one merge behind branch merges, picks, reverts and transactions. It looks only at the objects
 * that differ from the base. A table is known by its id, and anything else by its name.
 */
final class CatalogMerge {
  /** An object in conflict that no policy settled. */
  record Unsettled(Sides<CatalogEntry> object, Conflict conflict) {
    String name() {
      return nameOf(object);
    }
  }

  /**
   * What came of a merge.
   *
   * @param state sound only if there are no conflicts
   * @param changed the names of the objects in which it differs from ours
   */
  record Outcome(CatalogState state, List<String> changed, List<Unsettled> conflicts) {}

  private final MergeRules rules;
  private final Map<String, Sides<CatalogEntry>> objects = new LinkedHashMap<>();
  private final Map<String, Resolution> resolved = new LinkedHashMap<>();
  private final Map<String, Unsettled> conflicts = new LinkedHashMap<>();
  private final Set<String> overruled = new HashSet<>();

  private CatalogMerge(MergeRules rules) {
    this.rules = rules;
  }

  /** Whatever becomes of views that read what it changes, as when statements run one by one. */
  static Outcome merge(
      CatalogState base, CatalogState ours, CatalogState theirs, MergeRules rules) {
    return merge(base, ours, theirs, rules, null);
  }

  static Outcome merge(
      CatalogState base,
      CatalogState ours,
      CatalogState theirs,
      MergeRules rules,
      @Nullable BrokenViews views) {
    CatalogMerge merge = new CatalogMerge(rules);
    merge.objects.putAll(changedObjects(base, ours, theirs));
    merge.objects.forEach(merge::resolve);
    while (merge.settleTakenName()
        || merge.settleDroppedSchema()
        || (views != null && merge.settleBrokenViews(views, ours))) {
      // Settling one object can put it back under a name that another has taken, or break a view.
    }
    return merge.applyTo(ours);
  }

  /** The versions of each object that either side changed. */
  static Map<String, Sides<CatalogEntry>> changedObjects(
      CatalogState base, CatalogState ours, CatalogState theirs) {
    Map<String, CatalogEntry> before = new HashMap<>();
    Map<String, Optional<CatalogEntry>> inOurs = changes(base, ours, before);
    Map<String, Optional<CatalogEntry>> inTheirs = changes(base, theirs, before);
    Map<String, Sides<CatalogEntry>> objects = new LinkedHashMap<>();
    for (String id : Stream.concat(inTheirs.keySet().stream(), inOurs.keySet().stream()).toList()) {
      Optional<CatalogEntry> old = Optional.ofNullable(before.get(id));
      objects.put(
          id,
          new Sides<>(
              old.orElse(null),
              inOurs.getOrDefault(id, old).orElse(null),
              inTheirs.getOrDefault(id, old).orElse(null)));
    }
    return objects;
  }

  private static Map<String, Optional<CatalogEntry>> changes(
      CatalogState base, CatalogState side, Map<String, CatalogEntry> before) {
    Map<String, Optional<CatalogEntry>> after = new LinkedHashMap<>();
    for (Trie.Difference<CatalogEntry> difference : base.diff(side)) {
      CatalogEntry old = difference.before();
      if (old != null) {
        before.put(old.identity(), old);
        after.putIfAbsent(old.identity(), Optional.empty());
      }
      CatalogEntry now = difference.after();
      if (now != null) {
        after.put(now.identity(), Optional.of(now));
      }
    }
    return after;
  }

  private static String nameOf(Sides<CatalogEntry> object) {
    return object.present().findFirst().orElseThrow().displayName();
  }

  private void resolve(String id, Sides<CatalogEntry> object) {
    if (Objects.equals(object.base(), object.theirs())) {
      resolved.put(id, Resolution.of(object.ours()));
    } else {
      try {
        Resolution resolution =
            Objects.equals(object.base(), object.ours())
                ? Resolution.of(object.theirs())
                : rules.resolve(object);
        rules.admit(object.ours(), resolution.entry());
        resolved.put(id, resolution);
      } catch (Conflict conflict) {
        overrule(id, rules.policy(object), conflict);
      }
    }
  }

  /** Gives an object one side's whole version, if the policy says so and has not said otherwise. */
  private void overrule(String id, Policy policy, Conflict conflict) {
    Sides<CatalogEntry> object = object(id);
    if (canOverrule(id, policy)) {
      overruled.add(id);
      resolved.put(id, Resolution.of(policy == Policy.OVERWRITE ? object.theirs() : object.ours()));
    } else {
      resolved.remove(id);
      conflicts.put(id, new Unsettled(object, conflict));
    }
  }

  private boolean canOverrule(String id, Policy policy) {
    return (policy == Policy.OVERWRITE || policy == Policy.DISCARD) && !overruled.contains(id);
  }

  /** Of two objects under one name, one has it from ours and the other from theirs. */
  private boolean settleTakenName() {
    Map<String, String> holders = new HashMap<>();
    for (Map.Entry<String, CatalogEntry> placed : entries().entrySet()) {
      String key = placed.getValue().key();
      String other = holders.put(key, placed.getKey());
      if (other != null) {
        CatalogEntry othersOurs = object(other).ours();
        boolean otherIsOurs = othersOurs != null && othersOurs.key().equals(key);
        String ours = otherIsOurs ? other : placed.getKey();
        String theirs = otherIsOurs ? placed.getKey() : other;
        Policy policy = rules.policy(object(theirs));
        Conflict conflict = new Conflict("both sides gave its name to different objects");
        if (policy != Policy.DISCARD) {
          overrule(ours, policy, conflict);
        }
        if (policy != Policy.OVERWRITE) {
          overrule(theirs, policy, conflict);
        }
        return true;
      }
    }
    return false;
  }

  private boolean settleDroppedSchema() {
    for (Map.Entry<String, CatalogEntry> placed : entries().entrySet()) {
      if (placed.getValue() instanceof RelationEntry relation) {
        String schemaId = SchemaEntry.keyOf(relation.schema());
        Resolution schema = resolved.get(schemaId);
        if (schema != null && schema.entry() == null) {
          Policy policy = rules.policy(object(placed.getKey()));
          Sides<CatalogEntry> versions = object(schemaId);
          boolean winnerHasIt =
              policy == Policy.OVERWRITE
                  ? versions.theirs() != null
                  : policy == Policy.DISCARD && versions.ours() != null;
          overrule(
              winnerHasIt ? schemaId : placed.getKey(),
              policy,
              new Conflict("the other side dropped the schema " + relation.schema()));
          return true;
        }
      }
    }
    return false;
  }

  /** Settling a view may mend those that read it, so policies work from the innermost outwards. */
  private boolean settleBrokenViews(BrokenViews views, CatalogState ours) {
    List<CatalogEntry> unsettled =
        conflicts.values().stream().flatMap(conflict -> conflict.object().present()).toList();
    List<Broken> broken = views.in(applyTo(ours).state(), unsettled);
    for (Broken one : broken) {
      objects.putIfAbsent(one.view().identity(), new Sides<>(one.view(), one.view(), one.view()));
    }
    List<Broken> innermost =
        broken.stream()
            .filter(one -> canOverrule(one.view().identity(), policyOf(one)))
            .filter(one -> broken.stream().noneMatch(one::mayRead))
            .toList();
    for (Broken one : innermost.isEmpty() ? broken : innermost) {
      overrule(one.view().identity(), policyOf(one), one.conflict());
    }
    return !broken.isEmpty();
  }

  private Policy policyOf(Broken broken) {
    return rules.policy(object(broken.view().identity()));
  }

  private Sides<CatalogEntry> object(String id) {
    return requireNonNull(objects.get(id));
  }

  private Map<String, CatalogEntry> entries() {
    Map<String, CatalogEntry> entries = new LinkedHashMap<>();
    resolved.forEach(
        (id, resolution) ->
            Optional.ofNullable(resolution.entry()).ifPresent(entry -> entries.put(id, entry)));
    return entries;
  }

  private Outcome applyTo(CatalogState ours) {
    Map<String, Resolution> changed = new LinkedHashMap<>(resolved);
    changed
        .entrySet()
        .removeIf(e -> Objects.equals(e.getValue().entry(), object(e.getKey()).ours()));
    CatalogState state = ours;
    // All leave before any arrives, so that two tables can trade names.
    for (String id : changed.keySet()) {
      CatalogEntry old = object(id).ours();
      state = old == null ? state : state.without(old);
    }
    Set<String> names = new TreeSet<>();
    for (Map.Entry<String, Resolution> change : changed.entrySet()) {
      CatalogEntry entry = change.getValue().entry();
      state = (entry == null ? state : state.with(entry)).recording(change.getValue().changes());
      names.add(entry == null ? nameOf(object(change.getKey())) : entry.displayName());
    }
    return new Outcome(state, List.copyOf(names), List.copyOf(conflicts.values()));
  }
}
