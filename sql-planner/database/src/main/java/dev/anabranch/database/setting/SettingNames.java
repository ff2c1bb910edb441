package dev.anabranch.database.setting;

import static java.util.stream.Collectors.joining;

import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.Isolation;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.config.ShownSetting;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.type.Names;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the names and values of {@code SET}, and spells those of {@code SHOW}. */
public final class SettingNames {
  /** Marks a setting that is back at its default until the transaction ends. */
  static final String DEFAULT = "\0";

  /** The properties that statements read anew, and that protect nothing. */
  static final List<Property> CHANGEABLE =
      List.of(
          Property.TIME_ZONE,
          Property.LOCK_TIMEOUT,
          Property.STATEMENT_TIMEOUT,
          Property.THREADS,
          Property.MEMORY_LIMIT);

  public static final String TRANSACTION_ISOLATION = "transaction_isolation";

  private static final Map<String, String> ALIASES =
      Map.of(
          "timezone", Property.TIME_ZONE.key(),
          "schema", SessionSettings.SEARCH_PATH,
          "default_transaction_isolation", Property.ISOLATION.key());

  private static final Set<String> OURS =
      Set.of(
          SessionSettings.SEARCH_PATH,
          SessionSettings.READ_ONLY,
          SessionSettings.DEFAULT_READ_ONLY,
          TRANSACTION_ISOLATION);

  private static final Set<Property> GUARDS =
      Set.of(Property.READ_ONLY, Property.SANDBOX, Property.EXTERNAL_ACCESS);
  private static final String SEPARATOR = "\n";

  private SettingNames() {}

  public static String plain(String name) {
    String folded = Names.fold(name);
    return ALIASES.getOrDefault(folded, folded);
  }

  private static Optional<Property> property(String name) {
    return Stream.of(Property.values()).filter(property -> property.key().equals(name)).findAny();
  }

  /** An application's own, such as {@code app.tenant}. A client's property may be a secret. */
  private static boolean isCustom(String name) {
    return name.contains(".") && !ConnectionUrl.isProperty(name);
  }

  /** The plain value, or null for the default. Fails unless SQL may give it to this setting. */
  public static @Nullable String parse(String name, List<String> values, Settings present) {
    Property property = property(name).orElse(null);
    String value = String.join(", ", values);
    if (property != null && property != Property.ISOLATION && !CHANGEABLE.contains(property)) {
      requireUnchanged(property, values, present);
      return null;
    } else if (property == null && ConnectionUrl.isProperty(name)) {
      throw fixed(name);
    } else if (property == null
        && !OURS.contains(name)
        && !isCustom(name)
        && !PostgresSettings.has(name)) {
      throw unknown(name);
    } else if (values.isEmpty()) {
      return null;
    } else if (property != null) {
      return property.parse(property == Property.TIME_ZONE ? zone(value) : value);
    }
    return switch (name) {
      case SessionSettings.SEARCH_PATH ->
          values.stream().filter(schema -> !schema.equals("$user")).collect(joining(SEPARATOR));
      case SessionSettings.READ_ONLY, SessionSettings.DEFAULT_READ_ONLY ->
          PostgresSettings.onOrOff(name, value);
      case TRANSACTION_ISOLATION -> Property.ISOLATION.parse(value);
      default -> isCustom(name) ? value : PostgresSettings.parse(name, value);
    };
  }

  private static void requireUnchanged(Property property, List<String> values, Settings present) {
    String value = String.join(", ", values);
    if (!GUARDS.contains(property)) {
      throw fixed(property.key());
    } else if (property.isFlag() && !values.isEmpty()) {
      value = "" + PostgresSettings.onOrOff(property.key(), value).equals("on");
    }
    if (!values.isEmpty() && !value.equals(present.text(property))) {
      throw present.text(property).equals(property.defaultValue())
          ? fixed(property.key())
          : SqlState.NOT_PERMITTED.error(
              "SQL cannot loosen %s. Only a new connection can have another value.",
              property.key());
    }
  }

  private static AnabranchException fixed(String name) {
    return SqlState.FIXED_SETTING.error(
        "%s cannot change while the connection is open. Give it as a connection property.", name);
  }

  private static AnabranchException unknown(String name) {
    return SqlState.UNKNOWN_OBJECT.error(
        "There is no setting '%s'.%s SHOW ALL lists them.",
        name, Suggestions.didYouMean(name, all()));
  }

  /** A number counts hours east of Greenwich, and a region's name may be in any case. */
  private static String zone(String value) {
    if (value.matches("[+-]?\\d{1,2}(\\.\\d{1,4})?") && Math.abs(Double.parseDouble(value)) <= 18) {
      return ZoneOffset.ofTotalSeconds((int) Math.round(Double.parseDouble(value) * 3600)).getId();
    }
    return ZoneId.getAvailableZoneIds().stream()
        .filter(value::equalsIgnoreCase)
        .findAny()
        .orElse(value);
  }

  static List<String> schemasIn(String searchPath) {
    return List.of(searchPath.split(SEPARATOR, -1));
  }

  /** Splits the one string in which {@code set_config} takes a list. */
  public static List<String> valuesIn(String name, String text) {
    return name.equals(SessionSettings.SEARCH_PATH) && !text.isBlank()
        ? Stream.of(text.split(",", -1))
            .map(part -> part.strip().replaceAll("^\"(.*)\"$", "$1"))
            .toList()
        : List.of(text);
  }

  public static List<String> all() {
    return Stream.of(
            Stream.of(Property.values()).map(Property::key).filter(key -> !key.contains(".")),
            OURS.stream(),
            PostgresSettings.names())
        .flatMap(names -> names)
        .sorted()
        .toList();
  }

  /** {@code isolation} and {@code readOnly} are those of the present transaction. */
  public static @Nullable String show(
      String written,
      SessionSettings settings,
      Isolation isolation,
      boolean readOnly,
      boolean mayBeUnknown) {
    String name = plain(written);
    if (name.equals(Property.LOCK_TIMEOUT.key()) || name.equals(Property.STATEMENT_TIMEOUT.key())) {
      return durationText(settings.effective().duration(property(name).orElseThrow()).toMillis());
    } else if (name.equals(Property.TIME_ZONE.key())) {
      return settings.effective().timeZone().getId();
    }
    Optional<String> value =
        switch (name) {
          case "isolation" ->
              Optional.of(
                  Names.same(written, name)
                      ? Names.fold(settings.isolation().name())
                      : settings.isolation().sql());
          case TRANSACTION_ISOLATION -> Optional.of(isolation.sql());
          case SessionSettings.READ_ONLY -> Optional.of(readOnly ? "on" : "off");
          case SessionSettings.DEFAULT_READ_ONLY ->
              settings.find(name).or(() -> Optional.of("off"));
          case SessionSettings.SEARCH_PATH ->
              Optional.of(
                  settings.searchPath().stream().map(Names::quoteIfNeeded).collect(joining(", ")));
          default ->
              ShownSetting.in(settings.effective()).stream()
                  .filter(shown -> shown.name().equals(name))
                  .map(ShownSetting::value)
                  .findAny()
                  .or(() -> settings.find(name))
                  .or(() -> PostgresSettings.defaultOf(name));
        };
    if (value.isEmpty() && !mayBeUnknown) {
      throw unknown(name);
    }
    return value.orElse(null);
  }

  /** In the largest unit that leaves no fraction, as PostgreSQL shows it. */
  private static String durationText(long milliseconds) {
    long[] sizes = {86_400_000, 3_600_000, 60_000, 1000, 1};
    String[] units = {"d", "h", "min", "s", "ms"};
    int unit = 0;
    while (milliseconds % sizes[unit] != 0) {
      unit++;
    }
    return milliseconds == 0 ? "0" : milliseconds / sizes[unit] + units[unit];
  }
}
