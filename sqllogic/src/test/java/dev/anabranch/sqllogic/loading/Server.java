package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A program that serves on a loopback port, from a folder of its own, until the JVM ends. */
final class Server {
  static final String PASSWORD = "s3cret \"pw\"";
  private static final int TRIES = 600;

  final int port = freePort();
  final Path folder;
  private Process process;
  private List<String> farewell = List.of();

  Server(String name) throws IOException {
    folder = Files.createTempDirectory("anabranch-" + name);
    Runtime.getRuntime().addShutdownHook(new Thread(this::end));
  }

  static int freePort() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> java(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m", "-cp"));
    command.add(System.getProperty("java.class.path"));
    command.addAll(List.of(arguments));
    return command;
  }

  private Process launch(List<String> command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
        .start();
  }

  void prepare(List<String> command) throws Exception {
    assertThat(launch(command).waitFor()).as(Files.readString(folder.resolve("log"))).isZero();
  }

  /** Returns the first answer that the probe gets. */
  <T> T start(List<String> command, Callable<T> probe) throws Exception {
    process = launch(command);
    for (int tries = 1; ; tries++) {
      try {
        return probe.call();
      } catch (Exception e) {
        if (tries == TRIES || !process.isAlive()) {
          throw new IllegalStateException(Files.readString(folder.resolve("log")), e);
        }
        Thread.sleep(200);
      }
    }
  }

  void awaitExit() {
    process.onExit().join();
  }

  /** For a program that would leave something behind if it were killed. */
  void endsBy(List<String> command) {
    farewell = command;
  }

  void end() {
    try {
      if (process != null && process.isAlive()) {
        if (!farewell.isEmpty()) {
          launch(farewell).onExit().join();
        }
        process.destroyForcibly().onExit().join();
      }
      try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
