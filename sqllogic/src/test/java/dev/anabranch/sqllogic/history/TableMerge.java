package dev.anabranch.sqllogic.history;

import static dev.anabranch.sqllogic.history.Bags.minus;

import dev.anabranch.sqllogic.history.Table.Column;
import dev.anabranch.sqllogic.history.Verdict.Conflict;
import dev.anabranch.sqllogic.history.Verdict.Unspecified;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The merge rules for the columns and rows of a table that both sides wrote to. */
final class TableMerge {
  private final Table base;
  private final Table target;
  private final Table source;
  private final Policy policy;
  private final Map<Integer, Column> columns = new TreeMap<>();
  private Conflict conflict = Conflict.NO;
  private boolean policySettledARow;

  TableMerge(Table base, Table target, Table source, Policy policy) {
    this.base = base;
    this.target = target;
    this.source = source;
    this.policy = policy;
  }

  Verdict merge(Provenance provenance, World world) {
    Set<Integer> everDropped = world.past.droppedColumns;
    mergeColumns();
    boolean columnReturns =
        columns.keySet().stream()
            .anyMatch(id -> everDropped.contains(id) && !base.columns().containsKey(id));
    if (columnReturns && provenance.involvesRevert(base.id())) {
      throw new Unspecified("the values of a column that a revert brings back");
    }
    // A column that is added again may be refused, and must never bring its old values along.
    note(Conflict.allowedIf(!Collections.disjoint(columns.keySet(), everDropped)));
    judgeDrops(target, source);
    judgeDrops(source, target);
    if (conflict == Conflict.YES) {
      if (policy.keepsCells() && base.isKeyed()) {
        throw new Unspecified("cells kept in a conflict of schemas");
      }
      return Verdict.CONFLICT;
    }
    judgeEqualChanges(world);
    List<Row> rows = base.isKeyed() ? mergeByKey() : mergeAsBags(provenance, world);
    if (columnReturns && (conflict == Conflict.YES || policySettledARow)) {
      throw new Unspecified("a conflict in rows, where only the base has lost a column");
    }
    Table merged = new Table(base.id(), base.name(), base.kind(), columns, rows, new Object());
    return new Verdict(merged.meetsConstraints() ? conflict : Conflict.YES, merged);
  }

  private void note(Conflict found) {
    conflict = conflict.or(found);
  }

  private void mergeColumns() {
    Set<Integer> ids = new HashSet<>(target.columns().keySet());
    ids.addAll(source.columns().keySet());
    Set<String> names = new HashSet<>();
    for (int id : ids) {
      Column was = base.columns().get(id);
      Column ours = target.columns().get(id);
      Column theirs = source.columns().get(id);
      if (differ(was, ours, theirs)) {
        if (was == null) {
          throw new Unspecified("a column added on both sides, and then changed on one");
        }
        note(Conflict.YES);
      }
      Column merged = Objects.equals(was, ours) ? theirs : ours;
      if (merged != null) {
        columns.put(id, merged);
        // Undoing a widening is no promotion that Iceberg knows.
        note(Conflict.allowedIf(was != null && was.wide() && !merged.wide()));
        note(names.add(merged.name()) ? Conflict.NO : Conflict.YES);
      }
    }
  }

  /** Whether both sides changed a value, each in its own way. */
  static boolean differ(Object base, Object ours, Object theirs) {
    return !Objects.equals(base, ours)
        && !Objects.equals(base, theirs)
        && !Objects.equals(ours, theirs);
  }

  private void judgeDrops(Table dropper, Table writer) {
    for (int id : base.columns().keySet()) {
      if (dropper.columns().containsKey(id) || !writer.columns().containsKey(id)) {
        continue;
      }
      Set<Integer> with = new HashSet<>(base.columns().keySet());
      with.retainAll(writer.columns().keySet());
      Set<Integer> without = new HashSet<>(with);
      without.remove(id);
      if (base.isKeyed()) {
        with = Set.of(Table.ID, id);
        without = Set.of(Table.ID);
      }
      int added = minus(writer.rowsIn(with), base.rowsIn(with)).size();
      boolean updated = added > minus(writer.rowsIn(without), base.rowsIn(without)).size();
      note(updated ? Conflict.YES : Conflict.allowedIf(added > 0));
    }
  }

  /** The same change on both sides may be two: of a counter, or under one identity value. */
  private void judgeEqualChanges(World world) {
    List<Integer> counters =
        columns.keySet().stream().filter(id -> world.past.isCounter(base.id(), id)).toList();
    List<Set<Integer>> parts = new ArrayList<>();
    counters.forEach(id -> parts.add(new HashSet<>(List.of(Table.ID, id))));
    if (base.kind() == Table.Kind.NUMBERED) {
      parts.add(Set.of(Table.ID));
    }
    for (Set<Integer> part : parts) {
      List<Row> was = base.rowsIn(part);
      boolean alike =
          !Collections.disjoint(minus(target.rowsIn(part), was), minus(source.rowsIn(part), was));
      // A policy for cells settles it for one of two equal values.
      note(
          Conflict.allowedIf(
              base.isKeyed()
                  ? alike && !policy.keepsCells()
                  : Bags.same(target.rowsIn(part), source.rowsIn(part))));
    }
  }

  private List<Row> mergeByKey() {
    Map<Integer, Row> was = byKey(base);
    Map<Integer, Row> ours = byKey(target);
    Map<Integer, Row> theirs = byKey(source);
    Set<Integer> keys = new TreeSet<>(ours.keySet());
    keys.addAll(theirs.keySet());
    List<Row> rows = new ArrayList<>();
    for (int key : keys) {
      rows.add(mergeRow(was.get(key), ours.get(key), theirs.get(key)));
    }
    rows.removeIf(Objects::isNull);
    return rows;
  }

  private Map<Integer, Row> byKey(Table table) {
    Map<Integer, Row> rows = new HashMap<>();
    table.rowsIn(columns.keySet()).forEach(row -> rows.put(row.get(Table.ID), row));
    return rows;
  }

  private Row mergeRow(Row was, Row ours, Row theirs) {
    if (was == null || ours == null || theirs == null) {
      if (was == null
          && policy.keepsCells()
          && differ(null, ours, theirs)
          && !target.columns().keySet().equals(source.columns().keySet())) {
        throw new Unspecified("a row kept from a side that lacks one of its columns");
      }
      // Of two inserts of a key, only one has the default.
      note(
          Conflict.allowedIf(
              was == null
                  && ours != null
                  && theirs != null
                  && target.columns().containsKey(Table.FILLED)
                      != source.columns().containsKey(Table.FILLED)));
      return settle(was, ours, theirs);
    }
    Row merged = Row.EMPTY;
    for (int id : columns.keySet()) {
      merged = merged.with(id, settle(was.get(id), ours.get(id), theirs.get(id)));
    }
    return merged;
  }

  private <T> T settle(T was, T ours, T theirs) {
    if (!differ(was, ours, theirs)) {
      return Objects.equals(was, ours) ? theirs : ours;
    }
    policySettledARow |= policy.keepsCells();
    note(policy.keepsCells() ? Conflict.NO : Conflict.YES);
    return policy == Policy.KEEP_SOURCE ? theirs : ours;
  }

  private List<Row> mergeAsBags(Provenance provenance, World world) {
    Set<Integer> ids = columns.keySet();
    Set<Integer> shared = new HashSet<>(target.columns().keySet());
    shared.retainAll(source.columns().keySet());
    BagMerge bags =
        new BagMerge(
            base.id(), base.rowsIn(ids), target.rowsIn(ids), source.rowsIn(ids), world::count);
    List<Row> rows = bags.merge(provenance, world.past.claims, shared);
    note(bags.conflict());
    return rows;
  }
}
