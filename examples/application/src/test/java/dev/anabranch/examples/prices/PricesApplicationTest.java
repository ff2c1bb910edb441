package dev.anabranch.examples.prices;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class PricesApplicationTest {
  /** The pool gives a thread the connection that it last had: first on the draft, then on main. */
  @Test
  void aDraftOutlivesTheProgram(@TempDir Path folder) {
    String url = "--spring.datasource.url=jdbc:anabranch:" + folder;
    try (ConfigurableApplicationContext context =
        SpringApplication.run(PricesApplication.class, url)) {
      PriceList list = context.getBean(PriceList.class);
      list.add("pot", new BigDecimal(15), new BigDecimal(24));
      list.propose("spring", "pot", new BigDecimal(19));
      assertThat(list.prices()).containsExactly("pot 24.00");
    }
    assertThat(PricesApplication.run(url, "publish", "spring")).containsExactly("pot 19.00");
  }
}
