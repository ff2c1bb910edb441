package dev.anabranch.database.merge.table;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.constraint.KeyCheck;
import dev.anabranch.database.constraint.TableConstraints;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.constraint.TableRules;
import dev.anabranch.database.constraint.UniqueKey;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.IdClashes;
import dev.anabranch.database.modify.LocatedEdits;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.delta.TableDelta;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.TableShape;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.write.Rewrites;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Merges a table that both sides changed: its name, its definition and its rows. Then checks the
 * merged rows against the merged constraints.
 */
public final class TableMerge {
  private final TableVersions versions;
  private final TableShape shape;
  private final VersionedTable merged;
  private final LoadMerge loads;
  private final RowDeltas deltas;
  private final MergeContext context;

  /** Merges everything but the rows, or throws a {@link Conflict}. */
  public TableMerge(TableVersions given, TableWorkspace workspace, MergeContext context) {
    this.context = context;
    if ((context.versions().idsMayClash() || context.versions().hasReceived())
        && !given.theirs().isNew()) {
      IdClashes.check(given.ours(), given.theirs());
    }
    this.shape = given.mergedShape();
    this.versions = given.ours().tailAllows(shape) ? given : settled(given, workspace, context);
    List<String> name =
        requireNonNull(
            versions.entries().map(e -> List.of(e.schema(), e.name())).merged("its name"));
    TableEntry ours = versions.ours().entry();
    this.loads = LoadMerge.of(versions);
    this.merged =
        workspace.load(
            new TableEntry(
                name.get(0),
                name.get(1),
                ours.id(),
                ours.handle(),
                ours.definition(),
                DroppedColumns.mergedIds(versions, shape),
                loads.loads()),
            // The edit names rows by their places in that very form of our table.
            versions.ours().flush());
    versions.ours().takeChanges().forEach(merged::declare);
    conflictOn("42|2B", "the merged definition is not valid", () -> merged.reshape(shape));
    this.deltas = RowDeltas.of(versions, shape, context);
    DroppedColumns.checkValues(versions, shape, deltas, context);
  }

  private static TableVersions settled(
      TableVersions given, TableWorkspace workspace, MergeContext context) {
    VersionedTable ours = workspace.load(given.ours().entry(), given.ours().flush());
    Rewrites.settle(ours, WritePlans.resources(context));
    ours.save();
    return new TableVersions(given.base(), ours, given.theirs());
  }

  /** Returns the merged table, unsaved. */
  public VersionedTable mergeRows(Policy policy, MergeHistory history) {
    try (RowEdit edit = new RowEdit(deltas, context)) {
      boolean rowsDiffer = true;
      if (shape.key().isEmpty()) {
        BagMerge rows = new BagMerge(versions, deltas, history.rows().get(), context);
        loads.requireOnce(rows::reloadedAlike);
        rowsDiffer = rows.merge(edit);
        if (!rowsDiffer) {
          refuseLostUpdates(history.columns().get());
        }
      } else {
        loads.requireOnce(() -> history.rows().get().hasOverwrites() && holdSameRows());
        rowsDiffer = mergeByKey(policy, history, edit);
      }
      new NewRowDefaults(merged, deltas, edit, context).fill(versions, rowsDiffer);
      conflictOn("22|23", "a value does not fit", () -> edit.applyTo(merged, versions.theirs()));
    }
    merged.mergeSinkMarkers(versions.base(), versions.theirs());
    conflictOn("22|23", "a generated value does not fit", this::regenerate);
    conflictOn("22|23", "the merged rows break a constraint", this::checkConstraints);
    return merged;
  }

  /** Returns false if both sides added the key, and hold the same rows. */
  private boolean mergeByKey(Policy policy, MergeHistory history, RowEdit edit) {
    boolean newKey = !versions.base().shape().key().equals(shape.key());
    if (newKey
        && holdSameRows()
        && history.columns().get().computed().isEmpty()
        && versions.ours().shape().fieldIds().equals(shape.fieldIds())) {
      return false;
    }
    if (newKey || shape.definition().unverified()) {
      UnverifiedRows.repeatedKeys(versions, deltas, shape.key(), context)
          .ifPresent(
              keys -> {
                throw new Conflict(
                    (newKey
                            ? "before both sides added its key, it had several rows with "
                            : "another engine wrote a key more than once: ")
                        + keys);
              });
    }
    if (context.versions().hasReceived()
        && policy != Policy.KEEP_SOURCE
        && policy != Policy.KEEP_TARGET
        && !newKey
        && !versions.base().isNew()
        && DrawnKeys.areIn(shape)
        && history.columns().get().repeatsNothing()) {
      DrawnKeys.refuseTwins(shape, deltas, context);
    }
    KeyedTableMerge.merge(
        deltas,
        () -> new CellRules(versions, shape, deltas, history.columns().get(), context),
        policy,
        edit,
        context);
    return true;
  }

  /** With no key, sides that replaced the same rows by equal ones count as one change. */
  private void refuseLostUpdates(ColumnHistory history) {
    for (NestedField column : shape.columns()) {
      BagChanges changes =
          history.computed().containsKey(column.fieldId()) ? BagChanges.of(deltas) : null;
      if (changes != null
          && MergeQueries.hasRows(changes.where(changes.removedByBoth()).plan(), context)) {
        throw new Conflict(
            "it has no primary key, and both sides computed '%s' from its own value, so an update would be lost. With a key, ALTER COLUMN ... SET MERGE SUM applies both"
                .formatted(column.name()),
            Conflict.Kind.KEYLESS_ROWS);
      }
    }
  }

  /** Our rows may lack a generated column that the other side added. */
  private void regenerate() {
    Map<Integer, TableDefinition.Generated> generated = shape.definition().generated();
    if (!generated.isEmpty() && !generated.equals(versions.ours().definition().generated())) {
      RowSource rows = TableRows.source(merged, context);
      if (!MergeQueries.isEmpty(rows)) {
        LocatedEdits.regenerate(merged, LocatedRows.of(rows), context);
      }
    }
  }

  private RowSource rowsNotIn(VersionedTable side) {
    return TableDelta.between(
            TableRows.source(side, context), TableRows.source(merged, context), context.memory())
        .added();
  }

  private boolean holdSameRows() {
    BagChanges changes = BagChanges.of(deltas);
    return !MergeQueries.hasRows(changes.where(changes.oursToTheirs("<>")).plan(), context);
  }

  /**
   * Each side's rows already satisfy that side's constraints, so only rows that are new to a side
   * are checked.
   */
  private void checkConstraints() {
    Set<Object> rules = rulesOf(shape);
    Set<Object> ours = rulesOf(versions.ours().shape());
    Set<Object> theirs = rulesOf(versions.theirs().shape());
    // A merged row's cells each come from a side, so a NOT NULL that both have cannot break.
    if (rules.stream().anyMatch(rule -> rule instanceof Constraint || !theirs.contains(rule))) {
      checkRowsNotIn(versions.ours());
    }
    if (!ours.containsAll(rules)) {
      checkRowsNotIn(versions.theirs());
    }
  }

  /**
   * The rules that a merge can break: {@code CHECK}, {@code UNIQUE}, and {@code NOT NULL} as the
   * column's id. Merging by the primary key keeps that key unique.
   */
  private static Set<Object> rulesOf(TableShape shape) {
    Set<Object> rules = new HashSet<>(shape.definition().constraints(Constraint.Check.class));
    rules.addAll(shape.definition().constraints(Constraint.Unique.class));
    rules.addAll(shape.definition().computedKeys());
    shape.columns().stream().filter(NestedField::isRequired).forEach(c -> rules.add(c.fieldId()));
    return rules;
  }

  private void checkRowsNotIn(VersionedTable side) {
    RowSource arrived = rowsNotIn(side);
    if (!MergeQueries.isEmpty(arrived)) {
      new TableConstraints(merged, context).checkRows(TableRows.scan(merged, arrived));
      UniqueKey.allOf(merged).stream()
          .filter(key -> !key.primary())
          .forEach(
              key -> new KeyCheck(key, merged, context).verify(TableRows.scan(merged, arrived)));
      TableRules.of(merged, context)
          .computedKeys()
          .forEach(key -> key.verify(merged, TableRows.scan(merged, arrived), context));
    }
  }

  /**
   * Runs the step, and turns an error into a {@link Conflict} if its SQLSTATE class matches the
   * pattern {@code classes}.
   */
  static void conflictOn(String classes, String meaning, Runnable step) {
    try {
      step.run();
    } catch (AnabranchException e) {
      if (!e.state().code().substring(0, 2).matches(classes)) {
        throw e;
      }
      throw new Conflict(meaning + ": " + String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
    }
  }
}
