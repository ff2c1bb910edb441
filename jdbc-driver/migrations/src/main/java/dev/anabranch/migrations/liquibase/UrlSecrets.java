package dev.anabranch.migrations.liquibase;

import dev.anabranch.migrations.support.DriverNames;
import java.util.Map;
import java.util.regex.Pattern;
import liquibase.database.jvm.ConnectionPatterns;

/** Masks a URL's properties in Liquibase's messages, since any of them may be a store's secret. */
public final class UrlSecrets extends ConnectionPatterns {
  public UrlSecrets() {
    // Liquibase masks the second group.
    addJdbcObfuscatePatterns(
        Map.entry(
            Pattern.compile(DriverNames.URL_PREFIX + ".*"),
            Pattern.compile("([^?]*\\?[^=]*)=(.+)")));
  }
}
