package dev.anabranch.sqllogic.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.core.simple.SimpleJdbcInsert;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.jdbc.support.KeyHolder;
import org.springframework.jdbc.support.rowset.SqlRowSet;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

class SpringIT extends Shop {
  public record Order(
      int id, Integer quantity, LocalDate due, OffsetDateTime placed, UUID token, Boolean gift) {}

  private JdbcTemplate jdbc;
  private JdbcClient client;
  private JdbcTransactionManager transactions;

  @BeforeEach
  void wire(DataSource source) {
    jdbc = new JdbcTemplate(source);
    client = JdbcClient.create(jdbc);
    transactions = new JdbcTransactionManager(source);
  }

  private TransactionTemplate transaction(int propagation) {
    TransactionTemplate template = new TransactionTemplate(transactions);
    template.setPropagationBehavior(propagation);
    return template;
  }

  private void add(String name) {
    jdbc.update("INSERT INTO products (name) VALUES (?)", name);
  }

  private List<String> names() {
    return jdbc.queryForList("SELECT name FROM products ORDER BY name", String.class);
  }

  private int commits() {
    return jdbc.queryForObject("SELECT count(*) FROM sys.log", Integer.class);
  }

  @Test
  void recordsGoInAndComeOutWithTheirNulls() {
    OffsetDateTime placed = OffsetDateTime.parse("2025-03-30T01:30:00.000001+05:45");
    List<Order> orders =
        List.of(
            new Order(1, 2, LocalDate.of(2025, 4, 1), placed, UUID.randomUUID(), true),
            new Order(2, null, null, null, null, null));
    for (Order order : orders) {
      client
          .sql(
              """
              INSERT INTO orders (id, quantity, due, placed, token, gift)
              VALUES (:id, :quantity, :due, :placed, :token, :gift)""")
          .paramSource(order)
          .update();
    }
    assertThat(
            client
                .sql("SELECT * FROM orders WHERE id IN (:ids) ORDER BY id")
                .param("ids", List.of(1, 2, 3))
                .query(Order.class)
                .list())
        .usingRecursiveComparison()
        .withEqualsForType(OffsetDateTime::isEqual, OffsetDateTime.class)
        .isEqualTo(orders);
  }

  @Test
  void anOptionalFilterTakesAValueOrANull() {
    String query =
        "SELECT count(*) FROM products WHERE (:name IS NULL OR name = :name)"
            + " AND price >= coalesce(:least, 0)";
    JdbcClient.StatementSpec count = client.sql(query).param("least", null);
    assertThat(count.param("name", null).query(Integer.class).single()).isEqualTo(2);
    assertThat(count.param("name", "tea").query(Integer.class).single()).isOne();
  }

  @Test
  void insertsReturnTheirKeys() {
    KeyHolder keys = new GeneratedKeyHolder();
    client.sql("INSERT INTO products (name) VALUES (?)").param("cup").update(keys);
    Number lid =
        new SimpleJdbcInsert(jdbc)
            .withTableName("products")
            .usingGeneratedKeyColumns("id")
            .executeAndReturnKey(Map.of("name", "lid", "price", new BigDecimal("2.25")));
    String byId = "SELECT name FROM products WHERE id = ?";
    assertThat(jdbc.queryForObject(byId, String.class, keys.getKey())).isEqualTo("cup");
    assertThat(jdbc.queryForObject(byId, String.class, lid)).isEqualTo("lid");
  }

  @Test
  void aBatchIsOneCommit() {
    int before = commits();
    assertThat(
            jdbc.batchUpdate(
                "UPDATE products SET price = ? WHERE name = ?",
                List.of(
                    new Object[] {4, "tea"}, new Object[] {1, "urn"}, new Object[] {null, "pot"})))
        .containsExactly(1, 0, 1);
    assertThat(commits()).isEqualTo(before + 1);
  }

  @Test
  void aRowSetCopiesAResult() {
    SqlRowSet rows =
        jdbc.queryForRowSet("SELECT name, price FROM products AT BRANCH ? ORDER BY 2", "sale");
    assertThat(rows.last()).isTrue();
    assertThat(rows.getBigDecimal("price")).isEqualTo("19.00");
  }

  @Test
  void aRowSetGivesAnInstantAsATimestamp() {
    SqlRowSet rows = jdbc.queryForRowSet("SELECT CAST('2024-02-29T10:00:00Z' AS TIMESTAMPTZ)");
    assertThat(rows.next()).isTrue();
    assertThat(rows.getTimestamp(1).toInstant()).isEqualTo("2024-02-29T10:00:00Z");
  }

  @Test
  void errorsBecomeSpringsOwn() {
    assertThatThrownBy(() -> add("tea")).isInstanceOf(DuplicateKeyException.class);
    assertThatThrownBy(() -> add(null)).isExactlyInstanceOf(DataIntegrityViolationException.class);
    assertThatThrownBy(() -> jdbc.execute("SELECT * FROM prodcts"))
        .isInstanceOf(BadSqlGrammarException.class);
  }

  @Test
  void aTransactionIsOneCommitLessWhatANestedOneUndid() {
    int before = commits();
    new TransactionTemplate(transactions)
        .executeWithoutResult(
            outer -> {
              add("cup");
              transaction(TransactionDefinition.PROPAGATION_NESTED)
                  .executeWithoutResult(
                      nested -> {
                        add("lid");
                        nested.setRollbackOnly();
                      });
              add("urn");
            });
    assertThat(names()).containsExactly("cup", "pot", "tea", "urn");
    assertThat(commits()).isEqualTo(before + 1);
  }

  @Test
  void anExceptionRollsBack() {
    assertThatThrownBy(
            () ->
                new TransactionTemplate(transactions)
                    .executeWithoutResult(status -> List.of("cup", "tea").forEach(this::add)))
        .isInstanceOf(DuplicateKeyException.class);
    assertThat(names()).containsExactly("pot", "tea");
  }

  @Test
  void theLaterWriterOfARowGetsAConcurrencyFailure() {
    String reprice = "UPDATE products SET price = ? WHERE name = 'tea'";
    assertThatThrownBy(
            () ->
                new TransactionTemplate(transactions)
                    .executeWithoutResult(
                        outer -> {
                          jdbc.update(reprice, 1);
                          transaction(TransactionDefinition.PROPAGATION_REQUIRES_NEW)
                              .executeWithoutResult(inner -> jdbc.update(reprice, 2));
                        }))
        .isInstanceOf(ConcurrencyFailureException.class);
    assertThat(jdbc.queryForObject("SELECT min(price) FROM products", Integer.class)).isEqualTo(2);
  }

  @Test
  void aReadOnlyTransactionWithATimeOutReadsAndRefusesWrites() {
    TransactionTemplate reading = new TransactionTemplate(transactions);
    reading.setReadOnly(true);
    reading.setIsolationLevel(TransactionDefinition.ISOLATION_SERIALIZABLE);
    reading.setTimeout(600);
    assertThat(reading.<List<String>>execute(status -> names())).containsExactly("pot", "tea");
    assertThatThrownBy(() -> reading.executeWithoutResult(status -> add("cup")))
        .cause()
        .hasFieldOrPropertyWithValue("SQLState", "25006");
  }
}
