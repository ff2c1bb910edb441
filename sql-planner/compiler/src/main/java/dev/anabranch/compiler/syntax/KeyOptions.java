package dev.anabranch.compiler.syntax;

import dev.anabranch.storage.error.SqlState;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * What follows {@code REFERENCES table (columns)}, or any constraint's own words.
 *
 * @param cleared the columns after {@code ON DELETE SET NULL} or {@code SET DEFAULT}
 */
public record KeyOptions(Set<Word> words, Action onDelete, Action onUpdate, List<String> cleared) {
  public static final KeyOptions NONE =
      new KeyOptions(Set.of(), Action.NO_ACTION, Action.NO_ACTION, List.of());

  /** The clauses that take no value. */
  public enum Word {
    MATCH_FULL,
    DEFERRABLE,
    NOT_DEFERRABLE,
    INITIALLY_DEFERRED,
    INITIALLY_IMMEDIATE,
    NOT_VALID,
    ENFORCED,
    NOT_ENFORCED
  }

  /** A referential action. */
  public enum Action {
    NO_ACTION,
    RESTRICT,
    CASCADE,
    SET_NULL,
    SET_DEFAULT
  }

  public KeyOptions with(Word word) {
    Set<Word> all = EnumSet.of(word);
    all.addAll(words);
    refuseBoth(all, Word.DEFERRABLE, Word.NOT_DEFERRABLE);
    refuseBoth(all, Word.INITIALLY_DEFERRED, Word.NOT_DEFERRABLE);
    refuseBoth(all, Word.INITIALLY_DEFERRED, Word.INITIALLY_IMMEDIATE);
    refuseBoth(all, Word.ENFORCED, Word.NOT_ENFORCED);
    return new KeyOptions(all, onDelete, onUpdate, cleared);
  }

  private static void refuseBoth(Set<Word> words, Word one, Word other) {
    if (words.contains(one) && words.contains(other)) {
      throw SqlState.SYNTAX_ERROR.error(
          "A constraint cannot be both %s and %s.",
          one.name().replace('_', ' '), other.name().replace('_', ' '));
    }
  }

  public KeyOptions deleting(Action action, List<String> columns) {
    return new KeyOptions(words, action, onUpdate, columns);
  }

  public KeyOptions updating(Action action) {
    return new KeyOptions(words, onDelete, action, cleared);
  }

  public boolean has(Word word) {
    return words.contains(word);
  }

  /** For a constraint that is no foreign key, which is always checked, and at once. */
  public void requirePlain() {
    if (has(Word.DEFERRABLE) || has(Word.INITIALLY_DEFERRED) || has(Word.NOT_ENFORCED)) {
      throw SqlState.NOT_SUPPORTED.error(
          "DEFERRABLE and NOT ENFORCED are supported only for foreign keys.");
    }
  }
}
