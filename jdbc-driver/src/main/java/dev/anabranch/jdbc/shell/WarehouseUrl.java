package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.call.JdbcCalls;
import dev.anabranch.storage.config.ConnectionUrl;
import dev.anabranch.storage.config.Settings;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.Map;
import picocli.CommandLine.Parameters;

/** The first parameter of every subcommand. */
final class WarehouseUrl {
  static final String DESCRIPTION =
      "The warehouse: jdbc:anabranch:./lake, jdbc:anabranch:s3://bucket/prefix, jdbc:anabranch:mem: ...";

  @Parameters(index = "0", paramLabel = "URL", description = DESCRIPTION)
  String text = "";

  /** Parses a URL, and prints its warnings. */
  static Settings settingsOf(String url, PrintWriter err) throws SQLException {
    ConnectionUrl parsed = JdbcCalls.get(() -> ConnectionUrl.parse(url, Map.of()));
    ErrorPrinter.warn(parsed.warnings(), err);
    return parsed.settings();
  }

  /** Appends {@code read_only=true}, which overrides any earlier value in the URL. */
  Settings readOnlySettings(PrintWriter err) throws SQLException {
    return settingsOf(text + (text.contains("?") ? "&" : "?") + "read_only=true", err);
  }
}
