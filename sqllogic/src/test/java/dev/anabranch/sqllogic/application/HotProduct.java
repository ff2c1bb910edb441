package dev.anabranch.sqllogic.application;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Orders that all take from one product's stock, with and without foreign keys. */
final class HotProduct {
  private static final int THREADS = 8;
  private static final int CUSTOMERS = 10_000;

  private HotProduct() {}

  static void report(Setup setup) throws Exception {
    Markdown.heading(
        "Orders of one product from eight threads, in memory.",
        "Engine",
        "Level",
        "Foreign keys",
        "Orders a second",
        "Failed, %");
    for (Engine engine : setup.engines()) {
      if (engine != Engine.DUCKDB) {
        measure(setup, engine, Connection.TRANSACTION_READ_COMMITTED, true);
        measure(setup, engine, Connection.TRANSACTION_READ_COMMITTED, false);
        measure(setup, engine, Connection.TRANSACTION_REPEATABLE_READ, true);
      }
    }
  }

  private static void measure(Setup setup, Engine engine, int level, boolean keys)
      throws Exception {
    String url = engine.inMemory();
    List<Connection> connections = new ArrayList<>();
    AtomicLong tried = new AtomicLong();
    LongAdder failed = new LongAdder();
    try (Connection main = engine.connect(url)) {
      engine.load(
          main, "customers", "id BIGINT PRIMARY KEY", setup.csv("id", CUSTOMERS, id -> "" + id));
      engine.load(
          main,
          "products",
          "id BIGINT PRIMARY KEY, sold BIGINT",
          setup.csv("id,sold", 100, id -> id + ",0"));
      Sql.run(
          main,
          "CREATE TABLE orders (id BIGINT PRIMARY KEY, customer BIGINT %s, product BIGINT %s)"
              .formatted(
                  keys ? "REFERENCES customers (id)" : "", keys ? "REFERENCES products (id)" : ""));
      for (int thread = 0; thread < THREADS; thread++) {
        connections.add(engine.connect(url));
        connections.get(thread).setTransactionIsolation(level);
        connections.get(thread).setAutoCommit(false);
      }
      Workers.Task step =
          worker -> {
            while (!order(engine, connections.get(worker), tried.incrementAndGet())) {
              failed.increment();
            }
          };
      Workers.rate(THREADS, 4 * setup.seconds(), step);
      double rate = Workers.rate(THREADS, 2 * setup.seconds(), step);
      long landed = tried.get() - failed.sum();
      Sql.check(
          engine.title + "'s orders",
          Sql.numbers(
              main, "SELECT sold, (SELECT count(*) FROM orders) FROM products WHERE id = 1"),
          List.of(landed, landed));
      Markdown.row(
          engine.title,
          level == Connection.TRANSACTION_READ_COMMITTED ? "Read committed" : "Snapshot",
          keys ? "Two" : "None",
          rate,
          100.0 * failed.sum() / tried.get());
    } finally {
      for (Connection connection : connections) {
        connection.close();
      }
    }
  }

  private static boolean order(Engine engine, Connection connection, long id) throws SQLException {
    try {
      Sql.changeOneRow(connection, "INSERT INTO orders VALUES (?, ?, 1)", id, id * 31 % CUSTOMERS);
      Sql.changeOneRow(connection, "UPDATE products SET sold = sold + 1 WHERE id = ?", 1);
      connection.commit();
      return true;
    } catch (SQLException failure) {
      if (!engine.isConflict(failure)) {
        throw failure;
      }
      connection.rollback();
      return false;
    }
  }
}
