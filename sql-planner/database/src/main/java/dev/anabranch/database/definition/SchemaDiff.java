package dev.anabranch.database.definition;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.constraint.Reference;
import dev.anabranch.database.system.DdlWriter;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.lineage.ColumnLineage;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.lineage.TableLineage.Pair;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code schema_diff}: every change of definition between two states of the catalog. */
public final class SchemaDiff {
  private static final List<Field> FIELDS =
      Stream.of("contentName", "contentType", "part", "partName", "change", "before", "after")
          .map(name -> new Field(name, DataType.VARCHAR))
          .toList();

  private final CatalogState from;
  private final CatalogState to;
  private final Tables tables;

  public SchemaDiff(CatalogState from, CatalogState to, Tables tables) {
    this.from = from;
    this.to = to;
    this.tables = tables;
  }

  /** The objects whose entries differ, by name. Of two with one name, the removed one is first. */
  public List<Pair> pairs() {
    return TableLineage.pairs(from, to).stream()
        .sorted(
            Comparator.comparing((Pair pair) -> latest(pair).displayName())
                .thenComparing(pair -> pair.after() != null))
        .toList();
  }

  /** The version that an object is named by. */
  public static CatalogEntry latest(Pair pair) {
    return requireNonNullElse(pair.after(), pair.before());
  }

  public RowSource rows() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Pair pair : pairs()) {
      CatalogEntry entry = latest(pair);
      for (DefinitionChange change : of(pair)) {
        rows.add(
            Arrays.asList(
                entry.displayName(),
                entry.noun(),
                change.part(),
                change.name(),
                change.change(),
                change.before(),
                change.after()));
      }
    }
    return BatchSource.ofRows("schema_diff", FIELDS, rows);
  }

  /** Empty if both versions are defined alike. */
  public List<DefinitionChange> of(Pair pair) {
    CatalogEntry before = pair.before();
    CatalogEntry after = pair.after();
    String noun = latest(pair).noun();
    if (before == null || after == null) {
      return List.of(
          DefinitionChange.of(noun, null, statement(before, from), statement(after, to)));
    }
    List<DefinitionChange> changes = new ArrayList<>();
    if (!before.displayName().equals(after.displayName())) {
      changes.add(DefinitionChange.renamed(noun, null, before.displayName(), after.displayName()));
    }
    if (before instanceof TableEntry old && after instanceof TableEntry now) {
      changes.addAll(ofTable(tables.load(old), tables.load(now)));
    } else {
      changes.addAll(
          ObjectParts.of(before, owner -> nameOf(owner, from))
              .changesTo(ObjectParts.of(after, owner -> nameOf(owner, to))));
    }
    if (!changes.isEmpty() && !before.identity().equals(after.identity())) {
      changes.add(0, new DefinitionChange(noun, null, "rebuilt", null, null));
    }
    return changes;
  }

  private List<DefinitionChange> ofTable(VersionedTable old, VersionedTable now) {
    FieldPairs fields = new FieldPairs(old, now);
    DefinedTable before = new DefinedTable(old, fields.neutralNames(old.schema(), true));
    DefinedTable after = new DefinedTable(now, fields.neutralNames(now.schema(), false));
    List<DefinitionChange> changes = new ArrayList<>(ColumnChanges.between(before, after, fields));
    UnaryOperator<Constraint> present = presentNames(now, to);
    changes.addAll(
        before
            .parts(presentNames(old, from), rule -> withLaterNames(rule, old))
            .changesTo(after.parts(present, present)));
    return changes;
  }

  private @Nullable String statement(@Nullable CatalogEntry entry, CatalogState state) {
    if (entry instanceof TableEntry stored) {
      VersionedTable table = tables.load(stored);
      return DdlWriter.of(table, table.shape().chosenProperties(), presentNames(table, state));
    }
    return entry == null ? null : ObjectParts.statement(entry, owner -> nameOf(owner, state));
  }

  private String nameOf(SequenceEntry.Owner owner, CatalogState state) {
    return state.entries(TableEntry.class).stream()
        .filter(table -> table.id().equals(owner.table()))
        .flatMap(
            table ->
                Stream.ofNullable(tables.load(table).schema().findColumnName(owner.fieldId()))
                    .map(
                        column ->
                            DdlWriter.name(table.schema(), table.name())
                                + "."
                                + Parser.quoteIfNeeded(column)))
        .findAny()
        .orElse("NONE");
  }

  private Optional<Reference> reference(Constraint rule, VersionedTable child, CatalogState state) {
    return rule instanceof Constraint.ForeignKey key
        ? Reference.of(key, child, state, tables::load)
        : Optional.empty();
  }

  private UnaryOperator<Constraint> presentNames(VersionedTable child, CatalogState state) {
    return rule -> reference(rule, child, state).<Constraint>map(Reference::renamed).orElse(rule);
  }

  /** An earlier foreign key, as it would read now: renaming its parent does not change it. */
  private Constraint withLaterNames(Constraint rule, VersionedTable child) {
    Reference old = reference(rule, child, from).orElse(null);
    if (old == null) {
      return rule;
    }
    VersionedTable parent =
        TableLineage.counterpart(old.parent().entry(), from, to).map(tables::load).orElse(null);
    Map<Integer, Integer> columns =
        parent == null ? Map.of() : ColumnLineage.pairs(old.parent(), parent);
    if (parent == null || !columns.keySet().containsAll(old.parentFieldIds())) {
      return old.renamed();
    }
    return new Reference(
            old.key(),
            child,
            parent,
            old.parentFieldIds().stream().map(id -> requireNonNull(columns.get(id))).toList())
        .renamed();
  }
}
