package dev.anabranch.storage.metadata;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    Map<Integer, Identity> identities,
    List<Constraint> constraints,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unverified) {
  public static final TableDefinition EMPTY =
      new TableDefinition(Map.of(), Map.of(), Map.of(), List.of(), false);

  /** A generated column, whose values are {@code start}, {@code start + step} and so on. */
  public record Identity(long start, long step) {}

  public TableDefinition {
    defaults = Map.copyOf(defaults);
    lengths = Map.copyOf(lengths);
    identities = Map.copyOf(identities);
    constraints = List.copyOf(constraints);
  }

  public <T extends Constraint> List<T> constraints(Class<T> kind) {
    return constraints.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  public Optional<Constraint.PrimaryKey> primaryKey() {
    return constraints(Constraint.PrimaryKey.class).stream().findFirst();
  }

  public Optional<Constraint> constraint(String name) {
    return constraints.stream().filter(known -> Names.same(known.name(), name)).findFirst();
  }

  /** Sets a column's default; null removes it. */
  public TableDefinition withDefault(int fieldId, @Nullable String sql) {
    return new TableDefinition(
        with(defaults, fieldId, sql), lengths, identities, constraints, unverified);
  }

  /** Sets a field's declared length; 0 removes it. */
  public TableDefinition withLength(int fieldId, int length) {
    Map<Integer, Integer> changed = with(lengths, fieldId, length == 0 ? null : length);
    return new TableDefinition(defaults, changed, identities, constraints, unverified);
  }

  /** Makes a column an identity; null makes it a plain one. */
  public TableDefinition withIdentity(int fieldId, @Nullable Identity identity) {
    return new TableDefinition(
        defaults, lengths, with(identities, fieldId, identity), constraints, unverified);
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
    List<Constraint> all = Stream.concat(constraints.stream(), Stream.of(added)).toList();
    return new TableDefinition(defaults, lengths, identities, all, unverified);
  }

  public TableDefinition withoutConstraint(String name) {
    List<Constraint> kept = constraints.stream().filter(c -> !Names.same(c.name(), name)).toList();
    return new TableDefinition(defaults, lengths, identities, kept, unverified);
  }

  /** The definition after a write by another engine, which may have broken its constraints. */
  public TableDefinition unverifiedIfConstrained() {
    return new TableDefinition(
        defaults,
        lengths,
        identities,
        constraints,
        unverified || !constraints.isEmpty() || !lengths.isEmpty());
  }

  /** Drops every default, length, identity and constraint that refers to a field not listed. */
  public TableDefinition retaining(Set<Integer> fieldIds) {
    return new TableDefinition(
        retaining(defaults, fieldIds),
        retaining(lengths, fieldIds),
        retaining(identities, fieldIds),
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
