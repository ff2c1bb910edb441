package dev.anabranch.prelink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs the driver's rehearsals in new JVMs, and tells which classes they load. */
final class LoadOrder {
  private static final String REHEARSAL = "dev.anabranch.jdbc.startup.Rehearsal";

  /** Leaves out the classes that the JVM generates, or maps from its own archive. */
  private static final Pattern READ_FROM_A_FILE = Pattern.compile("(\\S+) source: (file|jrt):.*");

  private static final String VERIFYING = "Start class verification for: ";

  /** A class that is loaded only to verify another is not verified itself. */
  record Loaded(String name, boolean verified) {}

  private final Path jar;
  private final Path folder;

  LoadOrder(Path jar, Path scratch) throws IOException {
    this.jar = jar;
    this.folder = Files.createDirectories(scratch);
  }

  List<Loaded> of(String rehearsal) throws IOException, InterruptedException {
    String log = rehearsal + ".log";
    Path output = folder.resolve(rehearsal + ".out");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-Xlog:class+load,class+init:file=" + log + ":none",
                "-cp",
                jar.toString(),
                REHEARSAL,
                rehearsal)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    if (process.waitFor() != 0) {
      throw new IOException("The rehearsal of " + jar + " failed:\n" + Files.readString(output));
    }
    List<String> lines = Files.readAllLines(folder.resolve(log));
    Set<String> verified =
        lines.stream()
            .filter(line -> line.startsWith(VERIFYING))
            .map(line -> line.substring(VERIFYING.length()))
            .collect(Collectors.toSet());
    return lines.stream()
        .filter(READ_FROM_A_FILE.asMatchPredicate())
        .map(line -> line.substring(0, line.indexOf(' ')))
        .dropWhile(name -> !name.equals(REHEARSAL))
        .filter(name -> !name.startsWith(REHEARSAL))
        .map(name -> new Loaded(name, verified.contains(name)))
        .toList();
  }
}
