package dev.anabranch.sqllogic.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a script of {@code src/test/resources/interop} with the Python that has PyIceberg. */
final class PyIceberg {
  private PyIceberg() {}

  /** The lines that it prints. */
  static List<String> run(String script, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of("pyiceberg-python", "src/test/resources/interop/" + script));
    command.addAll(arguments);
    Path log = Files.createTempFile(Path.of("target"), "pyiceberg", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(log.toFile());
    builder.environment().put("NO_PROXY", "127.0.0.1");
    Process process = builder.start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    int exitCode = process.waitFor();
    assertThat(exitCode).as(Files.readString(log)).isZero();
    return lines;
  }
}
