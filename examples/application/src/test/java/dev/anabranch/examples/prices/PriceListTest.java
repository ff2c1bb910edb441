package dev.anabranch.examples.prices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.jdbc.spring.AutoConfigureAnabranch;
import java.math.BigDecimal;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.dao.OptimisticLockingFailureException;

/** Flyway runs once. Each test has its own copy, so all of them may use a draft of one name. */
@SpringBootTest
@AutoConfigureAnabranch
class PriceListTest {
  @Autowired PriceList list;
  @Autowired Drafts drafts;
  @Autowired Articles articles;

  @BeforeAll
  static void stockTheShop(@Autowired PriceList list) {
    list.add("cup", new BigDecimal(2), new BigDecimal(5));
    list.add("pot", new BigDecimal(15), new BigDecimal(24));
  }

  @Test
  void onlyThePreviewShowsADraftUntilItIsPublished() {
    list.propose("spring", "pot", new BigDecimal(19));
    assertThat(list.preview("spring")).containsExactly("cup 5.00", "pot 19.00");
    assertThat(list.prices()).containsExactly("cup 5.00", "pot 24.00");

    list.add("jug", new BigDecimal(4), new BigDecimal(9));
    drafts.publish("spring");
    assertThat(list.prices()).containsExactly("cup 5.00", "jug 9.00", "pot 19.00");
  }

  @Test
  void aDraftThatSellsAtALossIsNotPublished() {
    list.propose("spring", "cup", new BigDecimal(4));
    list.propose("spring", "pot", new BigDecimal(10));
    assertThatThrownBy(() -> drafts.publish("spring"))
        .hasMessageContaining("nothing_sells_at_a_loss");
    assertThat(list.prices()).containsExactly("cup 5.00", "pot 24.00");
  }

  @Test
  void twoDraftsOfOnePriceConflict() {
    list.propose("spring", "pot", new BigDecimal(19));
    list.propose("summer", "pot", new BigDecimal(21));
    drafts.publish("spring");
    assertThatThrownBy(() -> drafts.publish("summer"))
        .cause()
        .hasFieldOrPropertyWithValue("SQLState", "VC001");
  }

  @Test
  void anArticleReadBeforeAPublicationCannotUndoIt() {
    list.propose("spring", "pot", new BigDecimal(19));
    Article pot = articles.findByName("pot").orElseThrow();
    pot.setCost(new BigDecimal(16));
    Article stale = articles.save(pot);

    drafts.publish("spring");
    assertThatThrownBy(() -> articles.save(stale))
        .isInstanceOf(OptimisticLockingFailureException.class);
    assertThat(list.prices()).contains("pot 19.00");
  }
}
