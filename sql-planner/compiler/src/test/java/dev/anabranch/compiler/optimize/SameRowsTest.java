package dev.anabranch.compiler.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.compiler.testing.CompilerFixture;
import dev.anabranch.compiler.testing.QueryGenerator;
import dev.anabranch.engine.plan.Plan;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A random query's optimized plan gives the rows of its plan as translated, whatever the statistics
 * claim. {@code -Dqueries=n} runs more of them, and {@code -Dseed=n} others.
 */
class SameRowsTest {
  private static final int QUERIES = Integer.getInteger("queries", 300);
  private static final int QUERIES_FOR_EACH_SEED = 50;

  /** Apart from the seeds that are compared with DuckDB. */
  private static final long SEED = Long.getLong("seed", 1_000_000);

  static LongStream seeds() {
    return LongStream.range(SEED, SEED + Math.max(1, QUERIES / QUERIES_FOR_EACH_SEED));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void optimizingKeepsColumnsAndRows(long seed) {
    QueryGenerator generator = new QueryGenerator(seed);
    Random random = new Random(seed);
    int withRows = 0;
    try (CompilerFixture compiler = new CompilerFixture(String.join(";", generator.tables()))) {
      for (int i = 0; i < QUERIES_FOR_EACH_SEED; i++) {
        // Other counts give other join orders and build sides.
        compiler.claimRows(() -> Math.pow(10, random.nextInt(7)));
        String query = generator.query();
        try {
          withRows += compare(compiler, query) > 0 ? 1 : 0;
        } catch (RuntimeException | AssertionError e) {
          throw new AssertionError("seed %d: %s%n%s".formatted(seed, query, e.getMessage()), e);
        }
      }
    }
    assertThat(withRows).as("queries with rows").isGreaterThan(QUERIES_FOR_EACH_SEED / 5);
  }

  /** Returns the number of rows. */
  private static int compare(CompilerFixture compiler, String query) {
    Plan translated = compiler.bind(query).plan();
    Plan optimized = compiler.optimize(translated);
    assertThat(optimized.columns()).isEqualTo(translated.columns());
    List<String> expected = sortedRows(compiler, translated);
    assertThat(sortedRows(compiler, optimized)).isEqualTo(expected);
    return expected.size();
  }

  private static List<String> sortedRows(CompilerFixture compiler, Plan plan) {
    return compiler.rows(plan).stream().map(List::toString).sorted().toList();
  }
}
