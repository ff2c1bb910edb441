package dev.anabranch.compiler.optimize;

import dev.anabranch.compiler.testing.CompilerFixture;
import dev.anabranch.compiler.testing.PlanFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each optimizer pass has a file of queries whose plans show its rules at work. */
class PlansTest {
  private static final Path FOLDER = Path.of("src/test/resources/plans");

  private CompilerFixture compiler;

  @BeforeEach
  void createTables() throws IOException {
    compiler = new CompilerFixture(Files.readString(FOLDER.resolve("tables.sql")));
  }

  @AfterEach
  void close() {
    compiler.close();
  }

  @TestFactory
  List<DynamicTest> passes() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(FOLDER)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".plans")).sorted().toList()) {
        tests.addAll(PlanFile.tests(file, compiler::explain));
      }
    }
    return tests;
  }
}
