package dev.anabranch.sqllogic.application;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another JVM on this class path, with the optimizing compiler, that answers in lines. */
final class Child implements AutoCloseable {
  private final Process process;

  Child(Class<?> main, Object... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx2g", main.getName()));
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    process = builder.start();
  }

  double readNumber() throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IllegalStateException("The other process ended early");
    }
    return Double.parseDouble(line);
  }

  /** Sends a byte to its standard input. */
  void signal() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
