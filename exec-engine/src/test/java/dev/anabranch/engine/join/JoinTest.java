package dev.anabranch.engine.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.engine.pipeline.Engine;
import dev.anabranch.engine.pipeline.ExecutionContext;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.resource.ThreadPool;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random trees of joins, of every kind and method, must give the rows of nested loops. {@code
 * -Dtrees=n} runs more of them.
 */
class JoinTest {
  private static final int TREES = Integer.getInteger("trees", 250);

  @AutoClose private final ThreadPool pool = new ThreadPool("worker", 3);
  private final Engine engine = new Engine(pool);
  @TempDir private Path temp;

  @Test
  void joinsAsNestedLoopsDo() {
    int answered = 0;
    for (int seed = 0; seed < TREES; seed++) {
      Random random = new Random(seed);
      RandomJoins.Relation tree = new RandomJoins(random).tree(3);
      List<String> expected = tree.rows().stream().map(String::valueOf).sorted().toList();
      int batchRows = List.of(3, 16, 64).get(random.nextInt(3));
      String what = "seed " + seed;
      assertThat(run(tree.plan(), 1 << 30, batchRows, false)).as(what).isEqualTo(expected);
      assertThat(run(tree.plan(), 1 << 30, batchRows, true)).as(what).isEqualTo(expected);
      assertThat(run(tree.plan(), 128 << 10, batchRows, false)).as(what).isEqualTo(expected);
      answered += expected.isEmpty() ? 0 : 1;
    }
    assertThat(answered).as("trees with rows").isGreaterThan(TREES / 2);
  }

  @Test
  void aSecondMatchOfAScalarSubqueryFailsHoweverItIsJoined() {
    for (Plan.JoinMethod method : Plan.JoinMethod.values()) {
      for (boolean spills : List.of(false, true)) {
        Plan plan = new RandomJoins(new Random(1)).everyPair(Plan.JoinKind.SINGLE, method);
        assertThatThrownBy(() -> run(plan, 1 << 30, 1, spills))
            .isInstanceOfSatisfying(
                AnabranchException.class,
                e -> assertThat(e.state()).isEqualTo(SqlState.CARDINALITY_VIOLATION));
      }
    }
  }

  private List<String> run(Plan plan, long limit, int batchRows, boolean spills) {
    MemoryBudget memory = new MemoryBudget(limit);
    ExecutionContext context =
        new ExecutionContext(
            EvaluationContext.standalone(),
            List.of(),
            false,
            memory,
            3,
            batchRows,
            true,
            temp,
            spills);
    List<String> rows = new ArrayList<>();
    try (BatchStream batches = engine.run(plan, context)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          rows.add(batch.row(row).toString());
        }
      }
    } finally {
      assertThat(memory.used()).isZero();
    }
    return rows.stream().sorted().toList();
  }
}
