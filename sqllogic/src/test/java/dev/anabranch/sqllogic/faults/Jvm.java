package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Describes a second JVM on the tests' class path, set to start fast and stay small. */
public final class Jvm {
  private Jvm() {}

  public static ProcessBuilder command(List<String> options, String main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    command.addAll(options);
    command.add(main);
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    return builder;
  }

  /**
   * Runs the program once, with no input, and returns the options with which it then starts from an
   * archive of its classes. Only classes in jars can be archived.
   */
  static List<String> shareClassesOf(Path scratch, String main, String... arguments)
      throws IOException, InterruptedException {
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (Files.isDirectory(Path.of(entry))) {
        String jar = scratch.resolve(jars.size() + ".jar").toString();
        ToolProvider.findFirst("jar")
            .orElseThrow()
            .run(System.out, System.err, "c0Mf", jar, "-C", entry, ".");
        jars.add(jar);
      } else if (Files.exists(Path.of(entry))) {
        jars.add(entry);
      }
    }
    String classPath = "--class-path=" + String.join(File.pathSeparator, jars);
    Path archive = scratch.resolve("classes.jsa");
    Process run =
        command(List.of(classPath, "-XX:ArchiveClassesAtExit=" + archive), main, arguments)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT)
            .start();
    run.getOutputStream().close();
    assertThat(run.waitFor()).isZero();
    return List.of(classPath, "-XX:SharedArchiveFile=" + archive);
  }
}
