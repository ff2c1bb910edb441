package dev.anabranch.storage.source;

import java.util.List;

/**
 * A condition that every wanted row meets, in a form that statistics can rule out. A field is a
 * position in {@link RowSource#fields}; a value is a Java value of exactly that field's type.
 * Comparisons are SQL's: false for null, with -0.0 equal to 0.0 and NaN above all numbers.
 */
public sealed interface Pruning {
  Pruning KEEP_ALL = new And(List.of());
  Pruning KEEP_NONE = new Or(List.of());

  /** How a field compares with a value. */
  enum Operator {
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    STARTS_WITH
  }

  record And(List<Pruning> parts) implements Pruning {}

  record Or(List<Pruning> parts) implements Pruning {}

  record Compare(int field, Operator operator, Object value) implements Pruning {}

  record In(int field, List<Object> values) implements Pruning {}

  record IsNull(int field) implements Pruning {}

  record IsNotNull(int field) implements Pruning {}
}
