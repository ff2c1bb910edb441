package dev.anabranch.sqllogic.frameworks.hibernate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.CardPayment;
import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.CashPayment;
import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.Payment;
import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.Product;
import dev.anabranch.sqllogic.frameworks.hibernate.ShopModel.Purchase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.hibernate.ScrollMode;
import org.hibernate.ScrollableResults;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.io.ClassPathResource;

@Tag("servers")
@ParameterizedClass
@EnumSource(Deployment.class)
class QueryIT {
  @Parameter Deployment target;
  private RunningFactory shop;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    shop = target.start(target.newDatabase(folder), "create", ShopModel.ALL);
    shop.run(
        session -> {
          Product tea = new Product(1, "Green tea", 10);
          tea.tags.addAll(List.of("hot", "leaf"));
          Stream.of(tea, new Product(2, "jam", 5), new Product(3, "oats", 0), new Purchase(tea))
              .forEach(session::persist);
          for (int amount = 1; amount <= 4; amount++) {
            Payment payment = amount % 2 == 0 ? new CardPayment() : new CashPayment();
            payment.amount = amount;
            session.persist(payment);
          }
        });
  }

  @AfterEach
  void stop() {
    shop.close();
  }

  @Test
  void hqlGivesPostgresAnswers() throws IOException {
    SoftAssertions softly = new SoftAssertions();
    for (String line :
        new ClassPathResource("hql.txt")
            .getContentAsString(UTF_8)
            .lines()
            .filter(text -> text.contains(" => "))
            .toList()) {
      String[] parts = line.split(" => ");
      String hql =
          parts[0].matches("(select|with) .*")
              ? parts[0]
              : "select " + parts[0] + " from Product p where id = 1";
      softly.assertThat(answer(hql)).as(hql).isEqualTo(parts[1]);
    }
    softly.assertAll();
  }

  private String answer(String hql) {
    try {
      String rows =
          Arrays.deepToString(
              shop.get(session -> session.createSelectionQuery(hql, Object.class).list())
                  .toArray());
      return rows.substring(1, rows.length() - 1);
    } catch (RuntimeException e) {
      return e.toString();
    }
  }

  @Test
  void bulkStatementsReachEveryTableOfAnEntity() {
    shop.run(
        session -> {
          for (int twice = 0; twice < 2; twice++) {
            assertThat(
                    session
                        .createMutationQuery(
                            "update CardPayment set amount = amount + 10, card = 'visa' where amount > 2")
                        .executeUpdate())
                .isEqualTo(1);
          }
        });
    assertThat(shop.value("select amount from CardPayment where card = 'visa'")).isEqualTo(24);
    assertThat(shop.change("insert CashPayment (amount, till) select stock, name from Product"))
        .isEqualTo(3);
    assertThat(shop.change("delete Payment where amount < 3")).isEqualTo(3);
    assertThat(shop.change("delete CashPayment where till = 'jam'")).isEqualTo(1);
    assertThat(answer("select amount from Payment order by 1")).isEqualTo("3, 10, 24");
  }

  @Test
  void bulkStatementsJoinAndResolveConflicts() {
    assertThat(
            shop.change(
                "update Purchase u set u.product = null where u.product.name like 'Green%'"))
        .isEqualTo(1);
    assertThat(
            shop.change(
                "insert Product (id, name, stock) values (2, 'jam', 7) on conflict (id) do update set stock = excluded.stock"))
        .isEqualTo(1);
    assertThat(shop.change("delete Product where stock > 8")).isEqualTo(1);
    assertThat(answer("select stock from Product order by id")).isEqualTo("7, 0");
  }

  @Test
  void aStatelessSessionUpserts() {
    shop.factory()
        .inStatelessTransaction(
            session ->
                Stream.of(new Product(3, "oats", 9), new Product(4, "rye", 1))
                    .forEach(session::upsert));
    assertThat(answer("select stock from Product order by id")).isEqualTo("10, 5, 9, 1");
  }

  @Test
  void resultsScrollBothWays() {
    shop.run(
        session -> {
          try (ScrollableResults<Product> rows =
              session
                  .createQuery("from Product order by id", Product.class)
                  .scroll(ScrollMode.SCROLL_INSENSITIVE)) {
            assertThat(rows.last()).isTrue();
            assertThat(rows.get().name).isEqualTo("oats");
            assertThat(rows.previous()).isTrue();
            assertThat(rows.get().name).isEqualTo("jam");
            assertThat(rows.first()).isTrue();
            assertThat(rows.get().id).isEqualTo(1);
          }
        });
  }

  @Test
  void pagesListsAndNullsAreBound() {
    shop.run(
        session -> {
          assertThat(session.findMultiple(Product.class, List.of(3L, 2L)))
              .extracting("name")
              .containsExactly("oats", "jam");
          assertThat(
                  session
                      .createQuery(
                          "select name from Product where id in :ids and (:name is null or name = :name) order by id",
                          String.class)
                      .setParameterList("ids", List.of(1L, 2L, 3L))
                      .setParameter("name", null)
                      .setFirstResult(1)
                      .setMaxResults(1)
                      .getResultStream())
              .containsExactly("jam");
        });
  }

  @Test
  void theSchemaManagerEmptiesEveryTable() {
    shop.factory().getSchemaManager().truncate();
    assertThat(shop.value("select count(*) + (select count(*) from Payment) from Product"))
        .isEqualTo(0L);
  }
}
