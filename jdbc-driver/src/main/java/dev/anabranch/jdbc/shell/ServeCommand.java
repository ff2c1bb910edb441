package dev.anabranch.jdbc.shell;

import dev.anabranch.jdbc.rest.RestServer;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Serves the REST catalog until the process is stopped. */
@Command(name = "serve", description = "Offers the warehouse as an Iceberg REST catalog.")
final class ServeCommand implements Callable<Integer> {
  /** No option takes the token itself, because every user of a machine can see a command line. */
  private static final String TOKEN_VARIABLE = "ANABRANCH_TOKEN";

  @Spec private CommandSpec spec = CommandSpec.create();
  @Mixin private WarehouseUrl url = new WarehouseUrl();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      converter = Serving.Port.class,
      description = Serving.PORT_DESCRIPTION)
  private int port = 8181;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Any but loopback, the default, needs a token.")
  private InetAddress host = InetAddress.getLoopbackAddress();

  @Option(names = "--writable", description = "Takes commits. This needs a token.")
  private boolean writable;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description =
          "Holds the bearer token that clients must send. The variable "
              + TOKEN_VARIABLE
              + " may hold it instead.")
  private @Nullable Path tokenFile;

  @Override
  public Integer call() throws IOException, SQLException {
    String token = token();
    if (token == null && (writable || !host.isLoopbackAddress())) {
      throw misuse(
          "%s needs a bearer token. Set %s, or give --token-file."
              .formatted(
                  writable ? "--writable" : "An address other than loopback", TOKEN_VARIABLE));
    }
    PrintWriter err = spec.commandLine().getErr();
    Settings settings = WarehouseUrl.settingsOf(url.text, err);
    try (RestServer server =
        new RestServer(settings, writable, new InetSocketAddress(host, port), token)) {
      String mode = writable && !settings.flag(Property.READ_ONLY) ? "writable" : "read-only";
      Serving.untilStopped(
          "The REST catalog is %s at %s".formatted(mode, server.url()),
          spec.commandLine().getOut());
    }
    return 0;
  }

  private @Nullable String token() {
    String text;
    try {
      text = tokenFile == null ? System.getenv(TOKEN_VARIABLE) : Files.readString(tokenFile);
    } catch (IOException e) {
      throw misuse("Cannot read the token from " + tokenFile + ".");
    }
    if (text != null && !text.strip().matches("[!-~]+")) {
      throw misuse("A token is one word of printable ASCII characters.");
    }
    return text == null ? null : text.strip();
  }

  private ParameterException misuse(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
