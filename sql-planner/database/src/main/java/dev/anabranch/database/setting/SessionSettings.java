package dev.anabranch.database.setting;

import static java.util.Objects.requireNonNullElse;

import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection's settings: its URL's, as {@code SET} has changed them. As in PostgreSQL, a rollback
 * undoes a {@code SET}, and the end of a transaction a {@code SET LOCAL}. Names and values here are
 * in the plain form that {@link SettingNames} gives them.
 */
public final class SessionSettings {
  public static final String SEARCH_PATH = "search_path";
  public static final String DEFAULT_READ_ONLY = "default_transaction_read_only";
  public static final String READ_ONLY = "transaction_read_only";

  /** All that SQL has set. Immutable. */
  public record State(Map<String, String> session, Map<String, String> local) {
    static final State NONE = new State(Map.of(), Map.of());
  }

  private final Settings initial;
  private final Consumer<Settings> listener;
  private State state = State.NONE;
  private State committed = State.NONE;
  private Map<String, String> properties = Map.of();
  private volatile Settings effective;
  private volatile List<String> searchPath;

  /** {@code listener} is told of each change of {@link #effective}. */
  public SessionSettings(Settings initial, Consumer<Settings> listener) {
    this.initial = initial;
    this.listener = listener;
    this.effective = initial;
    this.searchPath = List.of(initial.text(Property.SCHEMA));
  }

  /** The properties that statements read. Any thread may ask. */
  public Settings effective() {
    return effective;
  }

  /** The same, with those that only this class keeps up to date. */
  public Settings shown() {
    String schema = searchPath.get(0);
    return effective.with(
        Map.of(
            Property.ISOLATION.key(),
            isolation().name(),
            Property.SCHEMA.key(),
            schema.isBlank() ? "''" : schema));
  }

  /** Never empty: an empty path is one schema that cannot exist. */
  public List<String> searchPath() {
    return searchPath;
  }

  public Isolation isolation() {
    return Isolation.valueOf(
        find(Property.ISOLATION.key())
            .orElseGet(() -> initial.text(Property.ISOLATION))
            .toUpperCase(Locale.ROOT));
  }

  public boolean readOnly() {
    return find(READ_ONLY).or(() -> find(DEFAULT_READ_ONLY)).filter("on"::equals).isPresent();
  }

  /** The value that SQL has given it, if any. An empty local value stands for the default. */
  public Optional<String> find(String name) {
    String value =
        state.local().containsKey(name) ? state.local().get(name) : state.session().get(name);
    return Optional.ofNullable(value).filter(text -> !text.equals(SettingNames.DEFAULT));
  }

  /** A null value is the default. */
  public void set(String name, @Nullable String value, boolean local) {
    restore(
        local
            ? new State(
                state.session(),
                with(state.local(), name, requireNonNullElse(value, SettingNames.DEFAULT)))
            : new State(with(state.session(), name, value), with(state.local(), name, null)));
  }

  /** For JDBC's setters, which no rollback undoes. */
  public void setNow(String name, String value) {
    committed = new State(with(committed.session(), name, value), Map.of());
    set(name, value, false);
  }

  public void resetAll() {
    restore(new State(Map.of(), with(Map.of(), READ_ONLY, state.local().get(READ_ONLY))));
  }

  private static Map<String, String> with(
      Map<String, String> values, String name, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.compute(name, (same, old) -> value);
    return changed;
  }

  public State state() {
    return state;
  }

  public void commit() {
    committed = state.local().isEmpty() ? state : new State(state.session(), Map.of());
    restore(committed);
  }

  public void rollback() {
    restore(committed);
  }

  public void restore(State other) {
    if (other == state) {
      return;
    }
    state = other;
    searchPath =
        find(SEARCH_PATH)
            .map(SettingNames::schemasIn)
            .orElseGet(() -> List.of(initial.text(Property.SCHEMA)));
    Map<String, String> changed = new HashMap<>();
    for (Property property : SettingNames.CHANGEABLE) {
      find(property.key()).ifPresent(value -> changed.put(property.key(), value));
    }
    if (!changed.equals(properties)) {
      properties = changed;
      effective = changed.isEmpty() ? initial : initial.with(changed);
      listener.accept(effective);
    }
  }
}
