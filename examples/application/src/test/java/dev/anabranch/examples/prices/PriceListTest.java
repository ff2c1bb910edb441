package dev.anabranch.examples.prices;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.anabranch.jdbc.junit.AnabranchExtension;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The scripts run once. Each test gets its own copy of the result, so none has to clean up. */
class PriceListTest {
  @RegisterExtension
  static final AnabranchExtension shop =
      AnabranchExtension.inMemory().withScript("schema.sql").withScript("products.sql");

  private PriceList list;

  @BeforeEach
  void open(DataSource copy) {
    list = new PriceList(copy);
  }

  @Test
  void aDraftShowsOnlyOnceItIsPublished() throws SQLException {
    list.propose("spring", "pot", new BigDecimal("19.00"));
    assertEquals(List.of("pot 24.00", "tea 3.50"), list.prices());
    list.publish("spring");
    assertEquals(List.of("pot 19.00", "tea 3.50"), list.prices());
  }

  @Test
  void draftsOfDifferentProductsDoNotDisturbEachOther() throws SQLException {
    list.propose("spring", "pot", new BigDecimal("19.00"));
    list.propose("harvest", "tea", new BigDecimal("4.00"));
    list.publish("harvest");
    assertEquals(List.of("pot 24.00 -> 19.00"), list.review("spring"));
    list.publish("spring");
    assertEquals(List.of("pot 19.00", "tea 4.00"), list.prices());
  }

  @Test
  void theSecondDraftOfOnePriceIsRefused() throws SQLException {
    list.propose("spring", "pot", new BigDecimal("19.00"));
    list.propose("summer", "pot", new BigDecimal("21.00"));
    list.publish("spring");
    assertEquals(
        "VC001", assertThrows(SQLException.class, () -> list.publish("summer")).getSQLState());
  }

  @Test
  void oneLossRefusesTheWholeDraft() throws SQLException {
    list.propose("spring", "pot", new BigDecimal("19.00"));
    list.propose("spring", "tea", new BigDecimal("0.35"));
    assertEquals(
        "VC002", assertThrows(SQLException.class, () -> list.publish("spring")).getSQLState());
    assertEquals(List.of("pot 24.00", "tea 3.50"), list.prices());
  }
}
