package dev.anabranch.examples.prices;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class PricesApplicationTest {
  /** The pool has one connection, which serves the draft and then main. */
  @Test
  void aDraftOutlivesTheProgram(@TempDir Path folder) {
    String url = "--spring.datasource.url=jdbc:anabranch:" + folder;
    assertThat(PricesApplication.run(url, "add", "pot", "15", "24")).containsExactly("pot 24.00");
    try (ConfigurableApplicationContext context =
        SpringApplication.run(
            PricesApplication.class,
            url,
            "--spring.flyway.enabled=false",
            "--spring.datasource.hikari.maximum-pool-size=1")) {
      PriceList list = context.getBean(PriceList.class);
      list.propose("spring", "pot", new BigDecimal(19));
      assertThat(list.prices()).containsExactly("pot 24.00");
    }
    assertThat(PricesApplication.run(url, "publish", "spring")).containsExactly("pot 19.00");
  }
}
