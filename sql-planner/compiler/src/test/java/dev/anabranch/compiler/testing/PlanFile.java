package dev.anabranch.compiler.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DynamicTest;

/**
 * A {@code .plans} file: paragraphs that each hold a name, a query and its expected plan. With
 * {@code -Dplans=rewrite}, each plan that differs is replaced in the file.
 *
 * <pre>
 * case a condition goes into the scan
 * &gt; SELECT a FROM t
 *   WHERE a = 1
 * = Scan t [a] where a = 1
 * </pre>
 */
public final class PlanFile {
  /** Gives a query's plan, line by line. */
  public interface Planner {
    List<String> explain(String query) throws Exception;
  }

  private static final boolean REWRITE = "rewrite".equals(System.getProperty("plans"));

  private final Path file;
  private final Planner planner;
  private final List<String> paragraphs;

  private PlanFile(Path file, Planner planner) throws IOException {
    this.file = file;
    this.planner = planner;
    String text = String.join("\n", Files.readAllLines(file)).strip();
    this.paragraphs = new ArrayList<>(List.of(text.split("\n\\s*\n")));
  }

  /** One test for each case. A paragraph of nothing but {@code #} lines is a comment. */
  public static List<DynamicTest> tests(Path file, Planner planner) throws IOException {
    PlanFile plans = new PlanFile(file, planner);
    List<DynamicTest> tests = new ArrayList<>();
    for (int i = 0; i < plans.paragraphs.size(); i++) {
      int index = i;
      List<String> lines =
          plans.paragraphs.get(i).lines().filter(line -> !line.startsWith("#")).toList();
      if (!lines.isEmpty()) {
        String name = file.getFileName() + ": " + lines.get(0);
        tests.add(dynamicTest(name, () -> plans.check(index, name, lines)));
      }
    }
    assertThat(tests).as("the cases of %s", file).isNotEmpty();
    return tests;
  }

  private void check(int index, String name, List<String> lines) throws Exception {
    String query = withoutPlan(String.join("\n", lines.subList(1, lines.size())));
    assertThat(lines.get(0) + "\n" + query).as(name).matches("case .+\n> (?s).+");
    String expected = paragraphs.get(index);
    String actual =
        withoutPlan(expected)
            + planner.explain(query.substring("> ".length())).stream()
                .map(line -> "\n= " + line.stripTrailing())
                .collect(Collectors.joining());
    if (actual.equals(expected)) {
      return;
    } else if (REWRITE) {
      paragraphs.set(index, actual);
      Files.writeString(file, String.join("\n\n", paragraphs) + "\n");
      return;
    }
    String message =
        "%s has another plan. If that is meant, run with -Dplans=rewrite and read the diff.\nexpected:\n%s\nbut got:\n%s\n"
            .formatted(name, expected, actual);
    AssertionError failure = new AssertionError(message);
    // The place of the fault is in the file, not in this runner.
    failure.setStackTrace(new StackTraceElement[0]);
    throw failure;
  }

  private static String withoutPlan(String paragraph) {
    return paragraph.replaceAll("\n=.*", "");
  }
}
