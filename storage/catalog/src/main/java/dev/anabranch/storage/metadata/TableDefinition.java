package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a table's SQL definition that Iceberg's metadata cannot hold. Columns are referred
 * to by field id, so a rename changes nothing here.
 *
 * @param defaults the SQL text of each column's {@code DEFAULT}
 * @param lengths declared lengths of {@code VARCHAR} and {@code VARBINARY} fields, nested ones too
 * @param unverified whether an engine that enforces no constraint has ever written to the table
 */
public record TableDefinition(
    Map<Integer, String> defaults,
    Map<Integer, Integer> lengths,
    Map<Integer, Sequence> identities,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Integer, Generated> generated,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Integer, MergeRule> merges,
    List<Constraint> constraints,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unverified) {

  public static final TableDefinition EMPTY =
      new TableDefinition(Map.of(), Map.of(), Map.of(), Map.of(), Map.of(), List.of(), false);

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

  public Optional<Constraint> constraint(String name) {
    return constraints.stream().filter(known -> Names.same(known.name(), name)).findFirst();
  }

  /** Sets a column's default; null removes it. */
  public TableDefinition withDefault(int fieldId, @Nullable String sql) {
    return new TableDefinition(
        with(defaults, fieldId, sql),
        lengths,
        identities,
        generated,
        merges,
        constraints,
        unverified);
  }

  /** Sets a field's declared length; 0 removes it. */
  public TableDefinition withLength(int fieldId, int length) {
    Map<Integer, Integer> changed = with(lengths, fieldId, length == 0 ? null : length);
    return new TableDefinition(
        defaults, changed, identities, generated, merges, constraints, unverified);
  }

  /** Makes a column an identity; null makes it a plain one. */
  public TableDefinition withIdentity(int fieldId, @Nullable Sequence identity) {
    Map<Integer, Sequence> changed = with(identities, fieldId, identity);
    return new TableDefinition(
        defaults, lengths, changed, generated, merges, constraints, unverified);
  }

  /** Makes a column a generated one; null makes it a plain one. */
  public TableDefinition withGenerated(int fieldId, @Nullable Generated expression) {
    Map<Integer, Generated> changed = with(generated, fieldId, expression);
    return new TableDefinition(
        defaults, lengths, identities, changed, merges, constraints, unverified);
  }

  /** Sets how a column merges; null is the default. */
  public TableDefinition withMerge(int fieldId, @Nullable MergeRule rule) {
    Map<Integer, MergeRule> changed = with(merges, fieldId, rule);
    return new TableDefinition(
        defaults, lengths, identities, generated, changed, constraints, unverified);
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

  private TableDefinition withConstraints(List<Constraint> all) {
    return new TableDefinition(defaults, lengths, identities, generated, merges, all, unverified);
  }

  /** The definition after a write by another engine, which may have broken its constraints. */
  public TableDefinition unverifiedIfConstrained() {
    boolean constrained = !constraints.isEmpty() || !lengths.isEmpty() || !generated.isEmpty();
    return new TableDefinition(
        defaults, lengths, identities, generated, merges, constraints, unverified || constrained);
  }

  /** Drops whatever refers to a field that is not listed. */
  public TableDefinition retaining(Set<Integer> fieldIds) {
    Map<Integer, Generated> computable = retaining(generated, fieldIds);
    computable.values().removeIf(expression -> !fieldIds.containsAll(expression.fieldIds()));
    return new TableDefinition(
        retaining(defaults, fieldIds),
        retaining(lengths, fieldIds),
        retaining(identities, fieldIds),
        computable,
        retaining(merges, fieldIds),
        constraints.stream().filter(c -> fieldIds.containsAll(c.fieldIds())).toList(),
        unverified);
  }

  private static <V> Map<Integer, V> retaining(Map<Integer, V> map, Set<Integer> keys) {
    Map<Integer, V> copy = new HashMap<>(map);
    copy.keySet().retainAll(keys);
    return copy;
  }

  private static <V> Map<Integer, V> with(Map<Integer, V> map, int key, @Nullable V value) {
    Map<Integer, V> copy = new HashMap<>(map);
    copy.compute(key, (id, old) -> value);
    return copy;
  }
}
