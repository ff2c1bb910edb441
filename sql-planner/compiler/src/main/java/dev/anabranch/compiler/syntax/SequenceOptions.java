package dev.anabranch.compiler.syntax;

import dev.anabranch.storage.error.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The options of a sequence or an identity column, as written. */
public record SequenceOptions(
    Map<Option, OptionalLong> values, @Nullable List<String> ownedBy, @Nullable String name) {
  public static final SequenceOptions NONE = new SequenceOptions(Map.of(), null, null);

  /** An option with no value asks for the default. A switch is 1 or 0. */
  public enum Option {
    /** The bits of the type after {@code AS}. */
    AS,
    START,
    INCREMENT,
    MINVALUE,
    MAXVALUE,
    CYCLE,
    CACHE,
    RESTART,
    /** Whether it is {@code GENERATED ALWAYS}. */
    GENERATED
  }

  public SequenceOptions with(Option option, @Nullable Long value) {
    Map<Option, OptionalLong> all = new HashMap<>(values);
    if (all.put(option, value == null ? OptionalLong.empty() : OptionalLong.of(value)) != null) {
      throw SqlState.SYNTAX_ERROR.error("%s is given twice. Keep one.", option);
    }
    return new SequenceOptions(all, ownedBy, name);
  }

  /** {@code column} is empty for {@code OWNED BY NONE}. */
  public SequenceOptions ownedBy(List<String> column) {
    return new SequenceOptions(values, column, name);
  }

  public SequenceOptions named(String sequence) {
    return new SequenceOptions(values, ownedBy, sequence);
  }

  public boolean has(Option option) {
    return values.containsKey(option);
  }

  public OptionalLong get(Option option) {
    return values.getOrDefault(option, OptionalLong.empty());
  }
}
