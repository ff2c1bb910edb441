package dev.anabranch.sqllogic.history;

import dev.anabranch.sqllogic.history.Verdict.Conflict;
import dev.anabranch.sqllogic.history.Verdict.Unspecified;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The merge rules for a table that was built more than once. The model knows it as one table, which
 * each rebuild overwrote, and never sees the product's ids.
 */
record RebuildRules(Table base, Table ours, Table theirs, World world) {
  /** Tables of different kinds under one name are paired too, which the model does not follow. */
  static void requireNoOtherNamesakes(
      Map<Integer, Table> base, Map<Integer, Table> target, Map<Integer, Table> source) {
    List<Table> all =
        Stream.of(base, target, source).flatMap(side -> side.values().stream()).toList();
    for (String name : all.stream().map(Table::name).distinct().toList()) {
      List<Integer> ids =
          all.stream()
              .filter(table -> table.name().equals(name))
              .map(Table::id)
              .distinct()
              .toList();
      if (ids.size() > 1
          && Stream.of(target, source)
              .allMatch(
                  side ->
                      ids.stream().anyMatch(id -> !Objects.equals(base.get(id), side.get(id))))) {
        throw new Unspecified("two tables of one name, which both sides changed");
      }
    }
  }

  /** {@code usual} gives the verdict of the other rules, from a base. */
  Verdict judge(Function<Table, Verdict> usual) {
    if (Objects.equals(base, ours) || Objects.equals(base, theirs)) {
      return usual.apply(base);
    }
    requireSteadyNames();
    if (ours == null || theirs == null) {
      return usual.apply(base);
    }
    Verdict verdict =
        base == null
            ? createdOnBothSides(usual)
            : ours.isKeyed() ? usual.apply(base) : keyless(usual.apply(base));
    world.count(
        (base == null ? "created twice" : "rebuilt")
            + (verdict.conflict() == Conflict.NO ? ", merges" : ", may conflict"));
    return verdict;
  }

  private void requireSteadyNames() {
    List<Table> versions = Stream.of(base, ours, theirs).filter(Objects::nonNull).toList();
    Set<List<Object>> named = new HashSet<>();
    versions.forEach(
        table -> table.columns().forEach((id, column) -> named.add(List.of(id, column.name()))));
    if (versions.stream().map(Table::name).distinct().count() > 1
        || IntStream.of(0, 1)
            .anyMatch(
                part ->
                    named.stream().map(pair -> pair.get(part)).distinct().count() < named.size())) {
      throw new Unspecified("a rename beside a rebuild");
    }
  }

  /** Their partitioning may differ, and so may what either first held. */
  private Verdict createdOnBothSides(Function<Table, Verdict> usual) {
    if (ours.hasContentOf(theirs)) {
      return new Verdict(Conflict.ALLOWED, ours);
    }
    if (!ours.columns().equals(theirs.columns())) {
      throw new Unspecified("the first columns of a table that both sides created");
    }
    if (ours.isKeyed()) {
      Verdict verdict = usual.apply(ours.withRows(List.of()));
      return new Verdict(verdict.conflict().or(Conflict.ALLOWED), verdict.merged());
    }
    return Collections.disjoint(ours.rows(), theirs.rows())
        ? new Verdict(Conflict.ALLOWED, ours.withRows(Bags.plus(ours.rows(), theirs.rows())))
        : Verdict.CONFLICT;
  }

  /** A rebuild that changed nothing gives way, and equal results are one. */
  private Verdict keyless(Verdict usual) {
    if (ours.hasContentOf(base) || theirs.hasContentOf(base)) {
      return new Verdict(Conflict.ALLOWED, ours.hasContentOf(base) ? theirs : ours);
    }
    return new Verdict(usual.conflict().or(Conflict.ALLOWED), usual.merged());
  }
}
