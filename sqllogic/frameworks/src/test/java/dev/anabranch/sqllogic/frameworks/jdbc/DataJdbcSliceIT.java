package dev.anabranch.sqllogic.frameworks.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.jdbc.spring.AutoConfigureAnabranch;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jdbc.test.autoconfigure.DataJdbcTest;
import org.springframework.test.annotation.Commit;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.jdbc.Sql;

@Tag("servers")
@DataJdbcTest(properties = KitchenApplication.SCHEMA)
@AutoConfigureAnabranch
class DataJdbcSliceIT {
  @RepeatedTest(2)
  @Commit
  @Sql(statements = "INSERT INTO recipe (name) VALUES ('toast')")
  void identitiesCountOnFromTheFixture(@Autowired Recipes recipes) {
    assertThat(recipes.save(Recipe.named("tea")).id()).isEqualTo(3);
    assertThat(recipes.count()).isEqualTo(3);
  }

  @Test
  void anotherThreadSeesTheCopyButCannotBeginATest(@Autowired Recipes recipes) {
    long committed =
        CompletableFuture.supplyAsync(() -> recipes.save(Recipe.named("tea")).id()).join();
    assertThat(recipes.existsById(committed)).isTrue();

    FutureTask<Boolean> parallel =
        new FutureTask<>(
            () -> {
              new TestContextManager(DataJdbcSliceIT.class).beforeTestClass();
              return true;
            });
    new Thread(parallel).start();
    assertThatThrownBy(parallel::get).hasMessageContaining("cannot run in parallel");
  }
}
