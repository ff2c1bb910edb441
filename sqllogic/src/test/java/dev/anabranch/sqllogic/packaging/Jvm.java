package dev.anabranch.sqllogic.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Starts processes of an installed Java, with no JVM flag, in a folder. */
public record Jvm(Path home, Path folder, Map<String, String> environment) {
  static final Path JAR = Path.of("../jdbc-driver/target/anabranch.jar").toAbsolutePath();
  static final Path ALL_JAR = JAR.resolveSibling("anabranch-all.jar");

  private static final Path OWN_HOME = Path.of(System.getProperty("java.home"));
  private static final int PATIENCE_MINUTES = 4;

  /** How a process ended, and what it printed. */
  record Outcome(int exitCode, String out, String err) {
    static final Outcome SILENT_SUCCESS = new Outcome(0, "", "");
  }

  static Jvm own(Path folder) {
    return new Jvm(OWN_HOME, folder, Map.of());
  }

  /** With these variables too. */
  Jvm with(Map<String, String> variables) {
    return new Jvm(home, folder, variables);
  }

  /** A Java of this release, if one is installed beside the one that runs the tests. */
  public static Optional<Jvm> find(int release, Path folder) throws IOException {
    try (Stream<Path> homes = Files.list(OWN_HOME.getParent())) {
      for (Path home : homes.toList()) {
        Path facts = home.resolve("release");
        if (Files.isRegularFile(facts)
            && Files.readString(facts).contains("JAVA_VERSION=\"" + release)) {
          return Optional.of(new Jvm(home, folder, Map.of()));
        }
      }
    }
    return Optional.empty();
  }

  /** Runs a program of this module with the jar on its class path. */
  Outcome program(Path jar, Class<?> main, String... arguments) throws Exception {
    return program(jar, List.of(main), arguments);
  }

  /** Runs the first class. The others stand for the libraries that it needs. */
  Outcome program(Path jar, List<Class<?>> classes, String... arguments) throws Exception {
    return main(List.of(), jar, classes, arguments);
  }

  /** For what only a flag can show, such as the classes that are loaded. */
  Outcome flagged(List<String> flags, Path jar, Class<?> main, String... arguments)
      throws Exception {
    return main(flags, jar, List.of(main), arguments);
  }

  /** Runs {@link SqlClient}, which loads the jar by itself. */
  Outcome client(Path jar, String... urls) throws Exception {
    return run(
        List.of("-cp", sourceOf(SqlClient.class), SqlClient.class.getName(), jar.toString()), urls);
  }

  /** As {@link #program}, with flags. */
  Outcome main(List<String> flags, Path jar, List<Class<?>> classes, String... arguments)
      throws Exception {
    StringJoiner classPath = new StringJoiner(File.pathSeparator).add(jar.toString());
    for (Class<?> type : classes) {
      classPath.add(sourceOf(type));
    }
    List<String> program = new ArrayList<>(flags);
    program.addAll(List.of("-cp", classPath.toString(), classes.get(0).getName()));
    return run(program, arguments);
  }

  Outcome shell(Path jar, String... arguments) throws Exception {
    return run(List.of("-jar", jar.toString()), arguments);
  }

  private static String sourceOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
  }

  private Outcome run(List<String> program, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(home.resolve("bin/java").toString()));
    command.addAll(program);
    command.addAll(List.of(arguments));
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(?i).*JAVA.*_OPTIONS|AWS_.*(?<!_FILE)|AWS_WEB.*|.*_PROXY"));
    builder.environment().putAll(environment);
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)).as("ended").isTrue();
    } finally {
      process.destroyForcibly();
    }
    // Newer Javas warn, by themselves, of native libraries and of sun.misc.Unsafe.
    String complaints =
        Files.readString(err)
            .replaceAll(
                "(?m)^WARNING: .*(restricted method|Restricted methods|System::load|native-access|Unsafe|reporting this).*\\R+",
                "");
    return new Outcome(process.exitValue(), Files.readString(out), complaints);
  }
}
