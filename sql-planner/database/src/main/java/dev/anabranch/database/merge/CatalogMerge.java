package dev.anabranch.database.merge;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.merge.BrokenViews.Broken;
import dev.anabranch.database.merge.MergeRules.Resolution;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.SchemaMember;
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
 * The three-way merge of catalog states, shared by branch merges, cherry-picks, reverts and
 * rebases. It visits only the objects that differ from the base, and passes those that both sides
 * changed to the {@link MergeRules}. Tables are matched by id, so renames are followed, and then as
 * the rules say; other objects are matched by name.
 */
final class CatalogMerge {
  /** An object whose conflict no {@code ON CONFLICT} policy resolved. */
  record Unresolved(ThreeWay<CatalogEntry> object, Conflict conflict) {
    String name() {
      return nameOf(object);
    }
  }

  /**
   * The result of a merge.
   *
   * @param state valid only if there are no conflicts
   * @param changed the names of the objects in which {@code state} differs from ours
   */
  record Outcome(CatalogState state, List<String> changed, List<Unresolved> conflicts) {}

  private final MergeRules rules;
  private final Map<String, ThreeWay<CatalogEntry>> objects = new LinkedHashMap<>();
  private final Map<String, Resolution> resolved = new LinkedHashMap<>();
  private final Map<String, Unresolved> conflicts = new LinkedHashMap<>();
  private final Set<String> chosenByPolicy = new HashSet<>();

  private CatalogMerge(MergeRules rules) {
    this.rules = rules;
  }

  /** Merges without checking that views still work, just as DDL may leave a view broken. */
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
    merge.objects.putAll(rules.paired(changedObjects(base, ours, theirs)));
    merge.objects.forEach(merge::resolve);
    while (merge.resolveNameClash()
        || merge.resolveDroppedSchema()
        || (views != null && merge.resolveBrokenViews(views, ours))) {
      // Repeat until stable: a policy's choice can cause a new name clash, or break a view.
    }
    return merge.applyTo(ours);
  }

  /** The versions of each object that either side changed. */
  static Map<String, ThreeWay<CatalogEntry>> changedObjects(
      CatalogState base, CatalogState ours, CatalogState theirs) {
    Map<String, CatalogEntry> before = new HashMap<>();
    Map<String, Optional<CatalogEntry>> inOurs = changes(base, ours, before);
    Map<String, Optional<CatalogEntry>> inTheirs = changes(base, theirs, before);
    Map<String, ThreeWay<CatalogEntry>> objects = new LinkedHashMap<>();
    for (String id : Stream.concat(inTheirs.keySet().stream(), inOurs.keySet().stream()).toList()) {
      Optional<CatalogEntry> old = Optional.ofNullable(before.get(id));
      objects.put(
          id,
          new ThreeWay<>(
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

  private static String nameOf(ThreeWay<CatalogEntry> object) {
    return object.present().findFirst().orElseThrow().displayName();
  }

  private void resolve(String id, ThreeWay<CatalogEntry> object) {
    if (Objects.equals(object.base(), object.theirs())) {
      resolved.put(id, Resolution.of(object.ours()));
    } else {
      try {
        Resolution resolution =
            Objects.equals(object.base(), object.ours())
                ? Resolution.of(object.theirs())
                : rules.resolve(object);
        rules.checkReplacement(object.ours(), resolution.entry());
        resolved.put(id, resolution);
      } catch (Conflict conflict) {
        applyPolicy(id, rules.policy(object), conflict);
      }
    }
  }

  /**
   * Resolves a conflict by taking one side's whole object, if the policy is {@code OVERWRITE} or
   * {@code DISCARD}. Otherwise, or if a policy has already chosen for this object, records the
   * conflict.
   */
  private void applyPolicy(String id, Policy policy, Conflict conflict) {
    ThreeWay<CatalogEntry> object = object(id);
    if (canApplyPolicy(id, policy)) {
      chosenByPolicy.add(id);
      resolved.put(id, Resolution.of(policy == Policy.OVERWRITE ? object.theirs() : object.ours()));
    } else {
      resolved.remove(id);
      conflicts.put(id, new Unresolved(object, conflict));
    }
  }

  private boolean canApplyPolicy(String id, Policy policy) {
    return (policy == Policy.OVERWRITE || policy == Policy.DISCARD) && !chosenByPolicy.contains(id);
  }

  /**
   * Handles one name that the two sides gave to different objects. Returns false if there is none.
   */
  private boolean resolveNameClash() {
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
          applyPolicy(ours, policy, conflict);
        }
        if (policy != Policy.OVERWRITE) {
          applyPolicy(theirs, policy, conflict);
        }
        return true;
      }
    }
    return false;
  }

  private boolean resolveDroppedSchema() {
    for (Map.Entry<String, CatalogEntry> placed : entries().entrySet()) {
      if (placed.getValue() instanceof SchemaMember relation) {
        String schemaId = SchemaEntry.keyOf(relation.schema());
        Resolution schema = resolved.get(schemaId);
        if (schema != null && schema.entry() == null) {
          Policy policy = rules.policy(object(placed.getKey()));
          ThreeWay<CatalogEntry> versions = object(schemaId);
          boolean winnerHasIt =
              policy == Policy.OVERWRITE
                  ? versions.theirs() != null
                  : policy == Policy.DISCARD && versions.ours() != null;
          applyPolicy(
              winnerHasIt ? schemaId : placed.getKey(),
              policy,
              new Conflict("the other side dropped the schema " + relation.schema()));
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Handles the views that the merge breaks, and returns false if there is none. Fixing a view may
   * fix the views that read it, so policies are applied to the innermost ones first.
   */
  private boolean resolveBrokenViews(BrokenViews views, CatalogState ours) {
    List<CatalogEntry> unresolved =
        conflicts.values().stream().flatMap(conflict -> conflict.object().present()).toList();
    List<Broken> broken = views.in(applyTo(ours).state(), unresolved);
    for (Broken one : broken) {
      objects.putIfAbsent(
          one.view().identity(), new ThreeWay<>(one.view(), one.view(), one.view()));
    }
    List<Broken> innermost =
        broken.stream()
            .filter(one -> canApplyPolicy(one.view().identity(), policyOf(one)))
            .filter(one -> broken.stream().noneMatch(one::mayRead))
            .toList();
    for (Broken one : innermost.isEmpty() ? broken : innermost) {
      applyPolicy(one.view().identity(), policyOf(one), one.conflict());
    }
    return !broken.isEmpty();
  }

  private Policy policyOf(Broken broken) {
    return rules.policy(object(broken.view().identity()));
  }

  private ThreeWay<CatalogEntry> object(String id) {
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
    // Remove all old entries before adding any new one, so that two tables can swap names.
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
    for (Map.Entry<String, Resolution> one : resolved.entrySet()) {
      state =
          rules.completed(
              state.recording(
                  one.getValue().changes().stream()
                      .filter(change -> change.kind() == TableChange.Kind.JOIN)
                      .toList()),
              object(one.getKey()),
              one.getValue().entry());
    }
    return new Outcome(state, List.copyOf(names), List.copyOf(conflicts.values()));
  }
}
