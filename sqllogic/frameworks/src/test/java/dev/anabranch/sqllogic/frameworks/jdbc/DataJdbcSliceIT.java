package dev.anabranch.sqllogic.frameworks.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.jdbc.spring.AutoConfigureAnabranch;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jdbc.test.autoconfigure.DataJdbcTest;
import org.springframework.test.annotation.Commit;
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
}
