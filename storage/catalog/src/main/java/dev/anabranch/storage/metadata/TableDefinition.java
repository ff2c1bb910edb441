package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.Subtype;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a table's SQL definition that Iceberg's metadata cannot hold. Columns are referred
 * to by field id, so a rename changes nothing here.
 *
 * @param defaults the SQL text of each column's {@code DEFAULT}
 * @param lengths the {@link DataType#precision} of text, bytes and times, in nested fields too
 * @param domains the key of each column's domain, whose rules are among the constraints
 * @param successors for each column whose type was changed by rewriting, the field that took its
 *     place
 * @param unverified whether an engine that enforces no constraint has ever written to the table
 */
public record TableDefinition(
    Map<Integer, String> defaults,
    Map<Integer, Integer> lengths,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Integer, Subtype> subtypes,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Integer, String> domains,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Integer, Integer> successors,
    Map<Integer, Sequence> identities,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Integer, Generated> generated,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Integer, MergeRule> merges,
    List<Constraint> constraints,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unverified) {

  public static final TableDefinition EMPTY =
      new TableDefinition(
          Map.of(), Map.of(), Map.of(), Map.of(), Map.of(), Map.of(), Map.of(), Map.of(), List.of(),
          false);

  /**
   * The expression of a stored generated column.
   *
   * @param columnNames what {@code sql} calls each of {@code fieldIds}, whatever their names are
   *     now
   */
  public record Generated(List<Integer> fieldIds, List<String> columnNames, String sql) {}

  public TableDefinition {
    defaults = Map.copyOf(defaults);
    lengths = Map.copyOf(lengths);
    subtypes = Map.copyOf(Objects.requireNonNullElse(subtypes, Map.of()));
    domains = Map.copyOf(Objects.requireNonNullElse(domains, Map.of()));
    successors = Map.copyOf(Objects.requireNonNullElse(successors, Map.of()));
    identities = Map.copyOf(identities);
    generated = Map.copyOf(Objects.requireNonNullElse(generated, Map.of()));
    merges = Map.copyOf(Objects.requireNonNullElse(merges, Map.of()));
    constraints = List.copyOf(constraints);
  }

  public <T extends Constraint> List<T> constraints(Class<T> kind) {
    List<T> found = new ArrayList<>(2);
    for (Constraint constraint : constraints) {
      if (kind.isInstance(constraint)) {
        found.add(kind.cast(constraint));
      }
    }
    return found;
  }

  public Optional<Constraint.PrimaryKey> primaryKey() {
    return constraints(Constraint.PrimaryKey.class).stream().findFirst();
  }

  public List<Constraint.ForeignKey> foreignKeys() {
    return constraints(Constraint.ForeignKey.class);
  }

  /** The primary key and the {@code UNIQUE} constraints. */
  public List<Constraint> uniqueKeys() {
    List<Constraint> keys = new ArrayList<>(constraints);
    keys.removeIf(
        key -> !(key instanceof Constraint.PrimaryKey || key instanceof Constraint.Unique));
    return keys;
  }

  public List<Constraint.Computed> computedKeys() {
    List<Constraint.Computed> keys = constraints(Constraint.Computed.class);
    keys.removeIf(index -> !index.unique());
    return keys;
  }

  public Optional<Constraint> constraint(String name) {
    return constraints.stream().filter(known -> Names.same(known.name(), name)).findFirst();
  }

  /** Sets a column's default; null removes it. */
  public TableDefinition withDefault(int fieldId, @Nullable String sql) {
    return edited(draft -> put(draft.defaults, fieldId, sql));
  }

  /** Sets what a field's type declares beyond Iceberg's. */
  public TableDefinition withType(int fieldId, int length, Subtype subtype) {
    return edited(
        draft -> {
          put(draft.lengths, fieldId, length == 0 ? null : length);
          put(draft.subtypes, fieldId, subtype.equals(Subtype.NONE) ? null : subtype);
        });
  }

  /** Notes the key of a column's domain; null for none. */
  public TableDefinition withDomain(int fieldId, @Nullable String domain) {
    return edited(draft -> put(draft.domains, fieldId, domain));
  }

  /** Makes a column an identity; null makes it a plain one. */
  public TableDefinition withIdentity(int fieldId, @Nullable Sequence identity) {
    return edited(draft -> put(draft.identities, fieldId, identity));
  }

  /** Makes a column a generated one; null makes it a plain one. */
  public TableDefinition withGenerated(int fieldId, @Nullable Generated expression) {
    return edited(draft -> put(draft.generated, fieldId, expression));
  }

  /** Sets how a column merges; null is the default. */
  public TableDefinition withMerge(int fieldId, @Nullable MergeRule rule) {
    return edited(draft -> put(draft.merges, fieldId, rule));
  }

  /** Gives a new field the place of an old one, in every constraint. */
  public TableDefinition succeeding(int old, int successor) {
    return edited(
        draft -> {
          draft.successors.put(old, successor);
          put(draft.merges, successor, merges.get(old));
          put(draft.generated, successor, generated.get(old));
          draft.constraints =
              constraints.stream()
                  .map(rule -> rule.copy(rule.name(), id -> id == old ? successor : id))
                  .toList();
        });
  }

  public TableDefinition withConstraint(Constraint added) {
    if (constraint(added.name()).isPresent()) {
      throw SqlState.DUPLICATE_OBJECT.error(
          "The table already has a constraint or index named '%s'. Choose another name.",
          added.name());
    }
    if (added instanceof Constraint.PrimaryKey && primaryKey().isPresent()) {
      throw SqlState.INVALID_DEFINITION.error(
          "A table has at most one primary key. Drop the old one first, or use UNIQUE.");
    }
    return withConstraints(Stream.concat(constraints.stream(), Stream.of(added)).toList());
  }

  /** Puts it in the place of the constraint that has its name. */
  public TableDefinition replacing(Constraint changed) {
    return withConstraints(
        constraints.stream().map(c -> Names.same(c.name(), changed.name()) ? changed : c).toList());
  }

  public TableDefinition withoutConstraint(String name) {
    return withConstraints(constraints.stream().filter(c -> !Names.same(c.name(), name)).toList());
  }

  public TableDefinition withConstraints(List<Constraint> all) {
    return edited(draft -> draft.constraints = all);
  }

  /** The definition after a write by another engine, which may have broken its constraints. */
  public TableDefinition unverifiedIfConstrained() {
    boolean constrained =
        !constraints.isEmpty() || !lengths.isEmpty() || !subtypes.isEmpty() || !generated.isEmpty();
    return edited(draft -> draft.unverified |= constrained);
  }

  /** Drops whatever refers to a field that is not listed. */
  public TableDefinition retaining(Set<Integer> fieldIds) {
    return edited(
        draft -> {
          Stream.of(
                  draft.defaults,
                  draft.lengths,
                  draft.subtypes,
                  draft.domains,
                  draft.identities,
                  draft.generated,
                  draft.merges)
              .forEach(byField -> byField.keySet().retainAll(fieldIds));
          draft
              .generated
              .values()
              .removeIf(expression -> !fieldIds.containsAll(expression.fieldIds()));
          draft.constraints =
              constraints.stream().filter(c -> fieldIds.containsAll(c.fieldIds())).toList();
        });
  }

  private static final class Draft {
    final Map<Integer, String> defaults;
    final Map<Integer, Integer> lengths;
    final Map<Integer, Subtype> subtypes;
    final Map<Integer, String> domains;
    final Map<Integer, Integer> successors;
    final Map<Integer, Sequence> identities;
    final Map<Integer, Generated> generated;
    final Map<Integer, MergeRule> merges;
    List<Constraint> constraints;
    boolean unverified;

    Draft(TableDefinition from) {
      defaults = new HashMap<>(from.defaults);
      lengths = new HashMap<>(from.lengths);
      subtypes = new HashMap<>(from.subtypes);
      domains = new HashMap<>(from.domains);
      successors = new HashMap<>(from.successors);
      identities = new HashMap<>(from.identities);
      generated = new HashMap<>(from.generated);
      merges = new HashMap<>(from.merges);
      constraints = from.constraints;
      unverified = from.unverified;
    }
  }

  private TableDefinition edited(Consumer<Draft> edit) {
    Draft draft = new Draft(this);
    edit.accept(draft);
    return new TableDefinition(
        draft.defaults,
        draft.lengths,
        draft.subtypes,
        draft.domains,
        draft.successors,
        draft.identities,
        draft.generated,
        draft.merges,
        draft.constraints,
        draft.unverified);
  }

  private static <V> void put(Map<Integer, V> map, int key, @Nullable V value) {
    map.compute(key, (id, old) -> value);
  }

  /** The same rules for fields of other ids. What became of earlier fields is forgotten. */
  public TableDefinition renumbered(UnaryOperator<Integer> ids) {
    Map<Integer, Generated> expressions = renumbered(generated, ids);
    expressions.replaceAll(
        (id, old) ->
            new Generated(old.fieldIds().stream().map(ids).toList(), old.columnNames(), old.sql()));
    return new TableDefinition(
        renumbered(defaults, ids),
        renumbered(lengths, ids),
        renumbered(subtypes, ids),
        renumbered(domains, ids),
        Map.of(),
        renumbered(identities, ids),
        expressions,
        renumbered(merges, ids),
        constraints.stream().map(rule -> rule.copy(rule.name(), ids)).toList(),
        unverified);
  }

  private static <V> Map<Integer, V> renumbered(
      Map<Integer, V> byField, UnaryOperator<Integer> ids) {
    Map<Integer, V> moved = new HashMap<>();
    byField.forEach((id, value) -> moved.put(ids.apply(id), value));
    return moved;
  }
}
