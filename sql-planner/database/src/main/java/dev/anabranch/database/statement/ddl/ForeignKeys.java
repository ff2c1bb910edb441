package dev.anabranch.database.statement.ddl;

import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.KeyOptions;
import dev.anabranch.compiler.syntax.KeyOptions.Word;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.reference.Violation;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.KeyRules;
import dev.anabranch.storage.metadata.KeyRules.Status;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Declares foreign keys, and keeps them in step with DDL on their parents. */
final class ForeignKeys {
  private ForeignKeys() {}

  /** The rows are checked when the statement ends. */
  static Constraint.ForeignKey declare(
      Ddl.ForeignKey declared, VersionedTable child, Revision revision, StatementContext context) {
    VersionedTable parent = parentOf(declared.table(), child, revision, context);
    List<Integer> referenced =
        declared.referenced().isEmpty()
            ? parent.shape().key()
            : Definitions.fieldIds(parent, declared.referenced());
    if (referenced.isEmpty()) {
      throw SqlState.UNKNOWN_OBJECT.error(
          "%s has no primary key to refer to. Give it one, or list the columns.", parent.name());
    } else if (referenced.size() != declared.columns().size()) {
      throw SqlState.INVALID_FOREIGN_KEY.error(
          "The foreign key has %d columns, and refers to %d of %s. List as many after its name.",
          declared.columns().size(), referenced.size(), parent.name());
    }
    Constraint.ForeignKey key =
        new Constraint.ForeignKey(
            Definitions.name(declared.name(), child, declared.columns(), "fkey"),
            Definitions.fieldIds(child, declared.columns()),
            parent.entry().schema(),
            parent.entry().name(),
            referenced.stream().map(parent.schema()::findColumnName).toList(),
            new Constraint.ForeignKey.Parent(parent.entry().id(), referenced),
            rulesOf(declared.options(), child));
    if (!key.fieldIds().containsAll(key.rules().clearedOnDelete())) {
      throw SqlState.INVALID_COLUMN_REFERENCE.error(
          "ON DELETE SET can list only columns of the foreign key.");
    }
    requireEnforceable(new Reference(key, child, parent, referenced));
    return key;
  }

  private static VersionedTable parentOf(
      List<String> name, VersionedTable child, Revision revision, StatementContext context) {
    ResolvedName place = context.names().at(revision).locate(new TableName(name, null));
    if (place.key().equals(child.entry().key())
        || (revision.isTemporary()
            && name.size() == 1
            && Names.same(name.get(0), child.entry().name()))) {
      return child;
    }
    VersionedTable parent = place.loadTable();
    if (!place.revision().isOn(revision)) {
      throw SqlState.INVALID_DEFINITION.error(
          "A foreign key stays within one branch, or among temporary tables, and %s is on %s.",
          parent.name(), place.revision());
    }
    return parent;
  }

  private static KeyRules rulesOf(KeyOptions options, VersionedTable child) {
    return new KeyRules(
        KeyRules.Action.valueOf(options.onDelete().name()),
        KeyRules.Action.valueOf(options.onUpdate().name()),
        Definitions.fieldIds(child, options.cleared()),
        options.has(Word.MATCH_FULL),
        timingOf(options),
        options.has(Word.NOT_ENFORCED)
            ? Status.NOT_ENFORCED
            : options.has(Word.NOT_VALID) ? Status.NOT_VALID : Status.VALID);
  }

  private static KeyRules.Timing timingOf(KeyOptions options) {
    return options.has(Word.INITIALLY_DEFERRED)
        ? KeyRules.Timing.INITIALLY_DEFERRED
        : options.has(Word.DEFERRABLE)
            ? KeyRules.Timing.INITIALLY_IMMEDIATE
            : KeyRules.Timing.NOT_DEFERRABLE;
  }

  private static void requireEnforceable(Reference reference) {
    KeyRules rules = reference.rules();
    if (!reference.isComparable()) {
      throw SqlState.TYPE_MISMATCH.error(
          "The columns of the foreign key '%s' cannot be compared with those of %s. Give them the same types.",
          reference.key().name(), reference.parent().name());
    } else if (rules.enforced() && reference.target().isEmpty()) {
      throw SqlState.INVALID_FOREIGN_KEY.error(
          "%s has no primary key or unique constraint on (%s), which the foreign key '%s' needs. Add one, or declare the key NOT ENFORCED.",
          reference.parent().name(),
          String.join(", ", reference.parentColumnNames()),
          reference.key().name());
    }
    Set<KeyRules.Action> setting = Set.of(KeyRules.Action.SET_NULL, KeyRules.Action.SET_DEFAULT);
    if ((setting.contains(rules.onDelete())
            || setting.contains(rules.onUpdate())
            || rules.onUpdate() == KeyRules.Action.CASCADE)
        && reference.key().fieldIds().stream()
            .anyMatch(reference.child().definition().generated()::containsKey)) {
      throw SqlState.SYNTAX_ERROR.error(
          "The action of the foreign key '%s' would set a generated column.",
          reference.key().name());
    }
  }

  /** {@code ALTER CONSTRAINT}. */
  static Constraint.ForeignKey altered(
      Constraint.ForeignKey key, KeyOptions options, VersionedTable child, Revision revision) {
    if (options.has(Word.NOT_VALID)) {
      throw SqlState.NOT_SUPPORTED.error(
          "Making a key NOT VALID is not supported. Drop it, and add it so.");
    }
    boolean retimed =
        options.words().stream()
            .anyMatch(word -> word != Word.ENFORCED && word != Word.NOT_ENFORCED);
    Status status = options.has(Word.NOT_ENFORCED) ? Status.NOT_ENFORCED : key.rules().status();
    Constraint.ForeignKey changed =
        key.with(
            key.parent(),
            key.rules().with(retimed ? timingOf(options) : key.rules().timing(), status));
    return options.has(Word.ENFORCED) && status == Status.NOT_ENFORCED
        ? validated(changed, child, revision)
        : changed;
  }

  static Constraint.ForeignKey validated(
      Constraint.ForeignKey key, VersionedTable child, Revision revision) {
    Reference found =
        Reference.of(key, child, revision.state(), revision.catalog()::load)
            .orElseThrow(
                () ->
                    SqlState.INVALID_FOREIGN_KEY.error(
                        "The foreign key '%s' refers to columns of %s that are gone, or have other types. Drop it.",
                        key.name(), key.referencedTable()));
    Constraint.ForeignKey valid =
        key.with(found.pinned().parent(), key.rules().with(key.rules().timing(), Status.VALID));
    requireEnforceable(new Reference(valid, child, found.parent(), found.parentFieldIds()));
    return valid;
  }

  /**
   * After a change of types: fails unless the keys of the table, and those that refer to it, still
   * work.
   */
  static void requireComparable(TableEntry table, Revision before, CatalogState state) {
    Function<TableEntry, VersionedTable> tables = before.catalog()::load;
    for (TableEntry child :
        Stream.concat(state.sameTable(table).stream(), state.referringTo(table).stream())
            .toList()) {
      for (Constraint.ForeignKey key : child.definition().foreignKeys()) {
        if (key.parent() != null
            && key.rules().enforced()
            && (child.id().equals(table.id()) || key.mayReferTo(table))
            && Reference.of(key, tables.apply(child), state, tables).isEmpty()) {
          throw SqlState.TYPE_MISMATCH.error(
              "The columns of the foreign key '%s' of %s could no longer be compared with its parent's. Drop it first.",
              key.name(), child.displayName());
        }
      }
    }
  }

  /** Before a rename: keys of format 1 know their parent only by its names. */
  static CatalogState pinnedTo(TableEntry parent, Revision revision) {
    CatalogState state = revision.state();
    for (Reference reference : Reference.to(parent, state, revision.catalog()::load)) {
      if (!reference.pinned().equals(reference.key())) {
        state =
            state.redefining(
                reference.child().entry(), definition -> definition.replacing(reference.pinned()));
      }
    }
    return state;
  }

  /**
   * Drops the keys whose parent, or whose columns or unique key in it, {@code state} lacks. Without
   * {@code cascade}, such a key is an error.
   */
  static CatalogState withoutBroken(
      TableEntry parent, Revision before, CatalogState state, boolean cascade) {
    CatalogState rest = state;
    Function<TableEntry, VersionedTable> tables = before.catalog()::load;
    for (Reference old : Reference.to(parent, before.state(), tables)) {
      TableEntry child = state.sameTable(old.child().entry()).orElse(null);
      if (child == null
          || !(child.definition().constraint(old.key().name()).orElse(null)
              instanceof Constraint.ForeignKey key)) {
        continue;
      }
      boolean needsTarget = key.rules().enforced() && old.target().isPresent();
      if (Reference.of(key, tables.apply(child), state, tables)
          .filter(now -> !needsTarget || now.target().isPresent())
          .isEmpty()) {
        if (!cascade) {
          throw new Violation(child, key, parent.displayName(), null).toError();
        }
        rest = rest.redefining(child, definition -> definition.withoutConstraint(key.name()));
      }
    }
    return rest;
  }
}
