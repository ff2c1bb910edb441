package dev.anabranch.sqllogic.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jooq.impl.DSL.count;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.rank;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.sum;
import static org.jooq.impl.DSL.table;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.exception.IntegrityConstraintViolationException;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** jOOQ takes no new dialects, and PostgreSQL's is the nearest. */
class JooqIT extends Shop {
  private static final Table<Record> PRODUCTS = table(name("products"));
  private static final Table<Record> ORDERS = table(name("orders"));
  private static final Field<String> NAME = field(name("name"), String.class);
  private static final Field<BigDecimal> PRICE = field(name("price"), BigDecimal.class);
  private static final Field<Integer> ID = field(name("id"), Integer.class);
  private static final Field<Long> PRODUCT = field(name("product"), Long.class);
  private static final Field<Integer> QUANTITY = field(name("quantity"), Integer.class);
  private static final Field<LocalDate> DUE = field(name("due"), LocalDate.class);
  private static final Field<OffsetDateTime> PLACED = field(name("placed"), OffsetDateTime.class);
  private static final Field<UUID> TOKEN = field(name("token"), UUID.class);
  private static final Field<Boolean> GIFT = field(name("gift"), Boolean.class);
  private static final Field<String[]> NOTES = field(name("notes"), String[].class);

  private DSLContext sql;

  @BeforeEach
  void wire(DataSource source) {
    sql = DSL.using(source, SQLDialect.POSTGRES);
  }

  @Test
  void valuesOfEachTypeGoInAndComeOut() {
    LocalDate due = LocalDate.of(2025, 4, 1);
    OffsetDateTime placed = OffsetDateTime.parse("2025-03-30T01:30:00.000001+05:45");
    UUID token = UUID.randomUUID();
    String[] notes = {"fragile", "say \"hello\", twice", null};
    sql.insertInto(ORDERS, ID, DUE, PLACED, TOKEN, GIFT, NOTES)
        .values(1, due, placed, token, true, notes)
        .values(2, (LocalDate) null, null, null, null, null)
        .execute();
    var rows = sql.select(DUE, PLACED, TOKEN, GIFT, NOTES).from(ORDERS).orderBy(ID).fetch();
    assertThat(rows.get(0).into(DUE, TOKEN, GIFT, NOTES).intoArray())
        .containsExactly(due, token, true, notes);
    assertThat(rows.get(0).get(PLACED)).isAtSameInstantAs(placed);
    assertThat(rows.get(1).intoArray()).containsOnlyNulls();
    assertThat(sql.fetchCount(ORDERS, DUE.eq(due), PLACED.eq(placed), TOKEN.eq(token))).isOne();
  }

  @Test
  void aReportJoinsGroupsRanksAndPages() {
    Field<Long> productId = field(name("products", "id"), Long.class);
    List<Long> ids = sql.select(productId).from(PRODUCTS).orderBy(NAME).fetch(productId);
    assertThat(
            sql.batch(sql.insertInto(ORDERS, ID, PRODUCT, QUANTITY).values(0, 0L, 0))
                .bind(1, ids.get(0), 1)
                .bind(2, ids.get(1), 2)
                .bind(3, ids.get(1), 4)
                .execute())
        .containsExactly(1, 1, 1);
    Field<BigDecimal> revenue = sum(PRICE.times(QUANTITY));
    assertThat(
            sql.select(NAME, revenue, count(), rank().over().orderBy(revenue.desc()))
                .from(PRODUCTS.join(ORDERS).on(PRODUCT.eq(productId)))
                .where(NAME.containsIgnoreCase("T"))
                .and(PRICE.le(select(DSL.max(PRICE)).from(PRODUCTS)))
                .groupBy(NAME)
                .having(count().gt(0))
                .orderBy(revenue.desc().nullsLast())
                .limit(1)
                .offset(1)
                .fetchSingle()
                .intoList())
        .containsExactly("tea", new BigDecimal("21.00"), 2, 2);
  }

  @Test
  void itMakesATableAndUpsertsIntoIt() {
    Table<Record> stock = table(name("stock"));
    sql.createTableIfNotExists(stock)
        .column(NAME, SQLDataType.VARCHAR(40).notNull())
        .column(QUANTITY, SQLDataType.INTEGER.defaultValue(0))
        .column(PLACED, SQLDataType.TIMESTAMPWITHTIMEZONE)
        .primaryKey(NAME)
        .execute();
    for (int quantity : List.of(5, 7)) {
      sql.insertInto(stock, NAME, QUANTITY)
          .values("tea", quantity)
          .onConflict(NAME)
          .doUpdate()
          .set(QUANTITY, DSL.excluded(QUANTITY))
          .execute();
    }
    assertThat(sql.select(QUANTITY).from(stock).fetch(QUANTITY)).containsExactly(7);
  }

  @Test
  void anInsertReturnsItsIdentityAndItsDefault() {
    Field<Long> id = field(name("public", "products", "id"), Long.class);
    Record cup =
        sql.insertInto(PRODUCTS, NAME).values("cup").returningResult(id, PRICE).fetchSingle();
    assertThat(cup.get(PRICE)).isEqualTo("0.00");
    assertThat(
            sql.deleteFrom(PRODUCTS)
                .where(id.eq(cup.get(id)))
                .returningResult(NAME)
                .fetch()
                .getValues(NAME))
        .containsExactly("cup");
  }

  @Test
  void aFailedTransactionLeavesNothing() {
    assertThatThrownBy(
            () ->
                sql.transaction(
                    inside -> {
                      inside.dsl().deleteFrom(PRODUCTS).where(NAME.eq("pot")).execute();
                      inside.dsl().insertInto(PRODUCTS, NAME).values("tea").execute();
                    }))
        .isInstanceOf(IntegrityConstraintViolationException.class);
    assertThat(sql.fetchCount(PRODUCTS)).isEqualTo(2);
  }

  @Test
  void aBranchIsACatalogAndMerges() {
    sql.update(table(name("lake@sale", "public", "products"))).set(PRICE, PRICE.minus(1)).execute();
    assertThat(sql.select(sum(PRICE)).from(PRODUCTS).fetchSingle().value1()).isEqualTo("27.50");
    assertThat(sql.fetch("MERGE BRANCH ?", "sale").getValue(0, "status")).isEqualTo("SUCCESS");
    assertThat(sql.select(sum(PRICE)).from(PRODUCTS).fetchSingle().value1()).isEqualTo("20.50");
  }
}
