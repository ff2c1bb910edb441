package dev.anabranch.storage.config;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A property as SQL may see it. Only a value that is known to be harmless is shown.
 *
 * @param defaultValue null, like the description, for one that is no {@link Property}
 */
public record ShownSetting(
    String name, String value, @Nullable String defaultValue, @Nullable String description) {
  private static final String HIDDEN = "***";

  /** By name. An unknown property is left out: its very name may be a piece of a secret. */
  public static List<ShownSetting> in(Settings settings) {
    Map<String, ShownSetting> shown = new TreeMap<>();
    settings
        .withPrefix("")
        .forEach(
            (name, value) -> {
              if (ConnectionUrl.isProperty(name)) {
                shown.put(name, new ShownSetting(name, masked(name, value), null, null));
              }
            });
    for (Property property : Property.values()) {
      String name = property.key();
      shown.put(
          name,
          new ShownSetting(
              name,
              masked(name, settings.text(property)),
              property.defaultValue(),
              property.description()));
    }
    return List.copyOf(shown.values());
  }

  private static String masked(String name, String value) {
    return ConnectionUrl.isHarmless(name, value) ? value : HIDDEN;
  }
}
