package dev.anabranch.sqllogic.application;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** An application in memory, whose every request borrows a connection and prepares its SQL anew. */
final class Shop implements AutoCloseable {
  private static final int THREADS = 10;
  private static final int PRODUCTS = 1_000;
  private static final int CUSTOMERS = 10_000;
  private static final int LINES = 3;
  private static final long STOCK = 1_000_000;

  private final Engine engine;
  private final HikariDataSource pool;
  private final AtomicLong orders = new AtomicLong();
  private final LongAdder edits = new LongAdder();

  private Shop(Engine engine, Setup setup) throws IOException, SQLException {
    this.engine = engine;
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(engine.inMemory());
    config.setDataSourceProperties(engine.properties());
    config.setMaximumPoolSize(THREADS);
    pool = new HikariDataSource(config);
    try (Connection connection = pool.getConnection()) {
      engine.load(
          connection,
          "products",
          "id BIGINT PRIMARY KEY, name VARCHAR, price BIGINT, stock BIGINT",
          setup.csv(
              "id,name,price,stock",
              PRODUCTS,
              id -> "%d,product %d,%d,%d".formatted(id, id, price(id), STOCK)));
      engine.load(
          connection,
          "customers",
          "id BIGINT PRIMARY KEY, region BIGINT, address VARCHAR, edits BIGINT",
          setup.csv(
              "id,region,address,edits",
              CUSTOMERS,
              id -> "%d,%d,street %d,0".formatted(id, region(id), id)));
      Sql.run(connection, "CREATE TABLE orders (id BIGINT PRIMARY KEY, customer BIGINT NOT NULL)");
      Sql.run(
          connection,
          "CREATE TABLE order_lines (order_id BIGINT, line INT, product BIGINT NOT NULL,"
              + " PRIMARY KEY (order_id, line))");
    }
  }

  static void report(Setup setup) throws Exception {
    Markdown.heading(
        "A pooled mix in memory: 60% reads, 25% orders, 15% edits. Requests a second.",
        "Threads",
        setup.titles(),
        setup.titles().stream().skip(1).map(title -> "Time, as a ratio to " + title).toList());
    for (int threads : List.of(1, THREADS)) {
      List<Double> rates = new ArrayList<>();
      for (Engine engine : setup.engines()) {
        try (Shop shop = new Shop(engine, setup)) {
          Workers.rate(threads, 4 * setup.seconds(), worker -> shop.serve());
          rates.add(Workers.rate(threads, 2 * setup.seconds(), worker -> shop.serve()));
          shop.checkTotals();
        }
      }
      Markdown.row(
          threads, rates, rates.stream().skip(1).map(rate -> rate / rates.get(0)).toList());
    }
  }

  private static long price(long product) {
    return 100 + product * 37 % 900;
  }

  private static long region(long customer) {
    return customer % 50;
  }

  private void serve() throws SQLException {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    int kind = random.nextInt(100);
    long customer = random.nextInt(CUSTOMERS);
    long product = random.nextInt(PRODUCTS - LINES);
    long order = kind >= 60 && kind < 85 ? orders.incrementAndGet() : 0;
    while (true) {
      try (Connection connection = pool.getConnection()) {
        if (kind < 30) {
          read(connection, "SELECT price FROM products WHERE id = ?", product, price(product));
        } else if (kind < 60) {
          read(connection, "SELECT region FROM customers WHERE id = ?", customer, region(customer));
        } else if (kind < 85) {
          order(connection, order, customer, product);
        } else {
          edit(connection, customer);
        }
        return;
      } catch (SQLException failure) {
        if (!engine.isConflict(failure)) {
          throw failure;
        }
      }
    }
  }

  private static void read(Connection connection, String query, long id, long expected)
      throws SQLException {
    Sql.check(query, Sql.numbers(connection, query, id), List.of(expected));
  }

  /** The pool rolls back what a failure leaves open. */
  private static void order(Connection connection, long order, long customer, long firstProduct)
      throws SQLException {
    connection.setAutoCommit(false);
    Sql.changeOneRow(connection, "INSERT INTO orders VALUES (?, ?)", order, customer);
    for (int line = 0; line < LINES; line++) {
      long product = firstProduct + line;
      Sql.changeOneRow(
          connection, "INSERT INTO order_lines VALUES (?, ?, ?)", order, line, product);
      Sql.changeOneRow(connection, "UPDATE products SET stock = stock - 1 WHERE id = ?", product);
    }
    connection.commit();
  }

  private void edit(Connection connection, long customer) throws SQLException {
    Sql.changeOneRow(
        connection,
        "UPDATE customers SET address = ?, edits = edits + 1 WHERE id = ?",
        "avenue " + edits.sum(),
        customer);
    edits.increment();
  }

  private void checkTotals() throws SQLException {
    long lines = LINES * orders.get();
    try (Connection connection = pool.getConnection()) {
      Sql.check(
          engine.title + "'s shop",
          Sql.numbers(
              connection,
              "SELECT (SELECT count(*) FROM orders), (SELECT count(*) FROM order_lines),"
                  + " (SELECT sum(stock) FROM products), (SELECT sum(edits) FROM customers)"),
          List.of(orders.get(), lines, PRODUCTS * STOCK - lines, edits.sum()));
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
