package dev.anabranch.storage.metadata;

import java.util.List;

/**
 * How a foreign key behaves.
 *
 * @param clearedOnDelete the field ids that {@code ON DELETE SET} changes; none means all
 * @param matchFull whether a value must be null in all of its columns or in none
 */
public record KeyRules(
    Action onDelete,
    Action onUpdate,
    List<Integer> clearedOnDelete,
    boolean matchFull,
    Timing timing,
    Status status) {

  static final KeyRules OF_FORMAT_1 =
      new KeyRules(
          Action.NO_ACTION,
          Action.NO_ACTION,
          List.of(),
          false,
          Timing.NOT_DEFERRABLE,
          Status.NOT_VALID);

  /** What happens to the rows that refer to a key which goes away. */
  public enum Action {
    NO_ACTION,
    RESTRICT,
    CASCADE,
    SET_NULL,
    SET_DEFAULT;

    public String sql() {
      return name().replace('_', ' ');
    }
  }

  /** When it is checked, unless {@code SET CONSTRAINTS} says otherwise. */
  public enum Timing {
    NOT_DEFERRABLE,
    INITIALLY_IMMEDIATE,
    INITIALLY_DEFERRED
  }

  /** What may be assumed of the rows. */
  public enum Status {
    VALID,
    /** Older rows may be orphans, and no more become so. */
    NOT_VALID,
    NOT_ENFORCED
  }

  public boolean enforced() {
    return status != Status.NOT_ENFORCED;
  }

  public boolean hasActions() {
    return enforced() && (onDelete != Action.NO_ACTION || onUpdate != Action.NO_ACTION);
  }

  public KeyRules with(Timing otherTiming, Status otherStatus) {
    return new KeyRules(onDelete, onUpdate, clearedOnDelete, matchFull, otherTiming, otherStatus);
  }
}
