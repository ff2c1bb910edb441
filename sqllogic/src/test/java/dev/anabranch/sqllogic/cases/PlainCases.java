package dev.anabranch.sqllogic.cases;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Runs cases with nothing but the JDK and a driver. It prints only what is wrong. */
public final class PlainCases {
  private PlainCases() {}

  /** Takes a case file or a folder of them, and writes below the working directory. */
  public static void main(String[] arguments) throws IOException, SQLException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Path.of(arguments[0]))) {
      files = all.filter(file -> file.toString().endsWith(".cases")).toList();
    }
    if (files.isEmpty()) {
      throw new IOException("There are no cases in " + arguments[0]);
    }
    for (Path file : files) {
      for (Case script : CaseFile.read(file)) {
        Path scratch = Files.createTempDirectory(Path.of("").toAbsolutePath(), "case");
        try (CaseRun run = new CaseRun(script, Mode.PLAIN, scratch)) {
          run.problems().forEach(System.out::println);
        }
      }
    }
  }
}
