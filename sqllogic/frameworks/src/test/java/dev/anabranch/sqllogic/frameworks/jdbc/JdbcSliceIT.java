package dev.anabranch.sqllogic.frameworks.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.jdbc.AnabranchDataSource;
import dev.anabranch.jdbc.spring.AutoConfigureAnabranch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.Commit;
import org.springframework.test.annotation.DirtiesContext;

/** The fixture starts as a warehouse that has data, and the context is made anew for each test. */
@Tag("servers")
@ExtendWith(JdbcSliceIT.Stock.class)
@JdbcTest(properties = "pantry.url=" + JdbcSliceIT.URL)
@AutoConfigureAnabranch(url = "${pantry.url}")
@DirtiesContext(classMode = DirtiesContext.ClassMode.AFTER_EACH_TEST_METHOD)
class JdbcSliceIT {
  static final String URL = "jdbc:anabranch:mem:pantry";
  private static final JdbcTemplate ORIGINAL = new JdbcTemplate(new AnabranchDataSource(URL));

  /** An extension, because the context starts before any {@code @BeforeAll} method. */
  static class Stock implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      ORIGINAL.execute("CREATE TABLE jars AS SELECT 'jam' AS label");
    }
  }

  @RepeatedTest(2)
  @Commit
  void theWarehouseIsNeverWritten(@Autowired JdbcTemplate copy) {
    assertThat(copy.update("DELETE FROM jars")).isEqualTo(1);
  }

  @AfterAll
  static void checkOriginal() {
    assertThat(ORIGINAL.queryForList("SELECT label FROM jars", String.class))
        .containsExactly("jam");
  }
}
