package dev.anabranch.sqllogic.frameworks.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.sqllogic.frameworks.PostgresServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.domain.PageRequest;

@Tag("servers")
class BootJdbcIT {
  @Test
  void theUrlIsEnough(@TempDir Path folder) {
    startTwice("jdbc:anabranch:" + folder);
  }

  @Test
  void postgresGivesTheSameAnswers() throws Exception {
    startTwice(PostgresServer.newDatabase());
  }

  private static void startTwice(String url) {
    for (int run = 1; run <= 2; run++) {
      try (ConfigurableApplicationContext kitchen =
          new SpringApplicationBuilder(KitchenApplication.class)
              .properties(
                  "spring.datasource.url=" + url,
                  KitchenApplication.SCHEMA,
                  "spring.sql.init.mode=always")
              .run()) {
        Recipes recipes = kitchen.getBean(Recipes.class);
        Recipe saved = recipes.save(Recipe.named("tea " + run));
        assertThat(recipes.findByName("tea " + run)).isEqualTo(saved);
        assertThat(recipes.findByNameContainingOrderByIdDesc("tea", PageRequest.of(0, 1)))
            .containsExactly(saved);
        assertThat(recipes.save(saved).version()).isEqualTo(saved.version() + 1);
        assertThatThrownBy(() -> recipes.save(saved))
            .isInstanceOf(OptimisticLockingFailureException.class);
        recipes.delete(recipes.save(Recipe.named("burnt toast")));
        assertThat(recipes.count()).isEqualTo(run + 1);
      }
    }
  }
}
