package dev.anabranch.sqllogic.application;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Workers explore a tree of branches, in the manner of BranchBench. A step branches from a node,
 * moves stock, values all stock with a join, and prunes the branch or keeps it as a node.
 */
final class BranchSearch {
  private static final int WORKERS = 10;
  private static final int DEPTH = 25;
  private static final int ITEMS = 1_000;
  private static final int CATEGORIES = 10;
  private static final int UPDATES = 5;
  private static final double PRUNED = 0.2;
  private static final List<String> PHASES = List.of("Branch", "Change", "Query", "Prune");
  private static final String VALUE =
      """
      SELECT sum(s.quantity * i.price) FROM stock s JOIN items i ON i.id = s.item
      GROUP BY i.category ORDER BY i.category""";

  /** A branch, and the value that the stock of each category must have on it. */
  private record Node(String branch, int depth, List<Long> values) {}

  private final String url;
  private final int rows;
  private final List<Node> open = new CopyOnWriteArrayList<>();
  private final AtomicInteger started = new AtomicInteger();
  private final AtomicInteger deepest = new AtomicInteger();
  private final AtomicLongArray nanos = new AtomicLongArray(PHASES.size());

  private BranchSearch(String url, int rows) {
    this.url = url;
    this.rows = rows;
  }

  static void report(Setup setup, int rows, int steps) throws Exception {
    BranchSearch search = new BranchSearch(Engine.ANABRANCH.onDisk(setup.folder()), rows);
    try (Connection connection = Engine.ANABRANCH.connect(search.url)) {
      search.load(setup, connection);
      double seconds = Workers.run(WORKERS, worker -> search.work(worker, steps));
      Sql.check("Main", Sql.numbers(connection, VALUE), search.open.get(0).values());
      List<Double> means = new ArrayList<>();
      for (int phase = 0; phase < PHASES.size(); phase++) {
        means.add(search.nanos.get(phase) / 1e6 / steps);
      }
      Markdown.heading(
          WORKERS
              + " workers explore branches of "
              + Markdown.figure(rows)
              + " rows. Phases are in mean ms a step.",
          "Steps",
          "Depth",
          "Steps a second",
          PHASES);
      Markdown.row(steps, search.deepest.get(), steps / seconds, means);
    }
  }

  private static long price(long item) {
    return 1 + item * 37 % 500;
  }

  private void load(Setup setup, Connection connection) throws Exception {
    Engine.ANABRANCH.load(
        connection,
        "items",
        "id BIGINT PRIMARY KEY, category BIGINT, price BIGINT",
        setup.csv("id,category,price", ITEMS, id -> id + "," + id % CATEGORIES + "," + price(id)));
    Engine.ANABRANCH.load(
        connection,
        "stock",
        "id BIGINT PRIMARY KEY, item BIGINT, quantity BIGINT",
        setup.csv("id,item,quantity", rows, id -> id + "," + id % ITEMS + "," + id % 97));
    long[] values = new long[CATEGORIES];
    for (int id = 0; id < rows; id++) {
      values[id % CATEGORIES] += id % 97 * price(id % ITEMS);
    }
    open.add(new Node("main", 0, Arrays.stream(values).boxed().toList()));
  }

  /** Goes deeper until the limit, and then goes on from any worker's node. */
  private void work(int worker, int steps) throws SQLException {
    SplittableRandom random = new SplittableRandom(worker);
    try (Connection connection = Engine.ANABRANCH.connect(url)) {
      Node parent = open.get(0);
      for (int step = started.getAndIncrement(); step < steps; step = started.getAndIncrement()) {
        Node child = step(connection, random, parent, step);
        deepest.accumulateAndGet(child.depth(), Math::max);
        if (random.nextDouble() < PRUNED) {
          long start = System.nanoTime();
          Sql.run(connection, "USE BRANCH main");
          Sql.run(connection, "DROP BRANCH " + child.branch() + " FORCE");
          lap(3, start);
        } else if (child.depth() < DEPTH) {
          open.add(child);
          parent = child;
        } else {
          parent = open.get(random.nextInt(open.size()));
        }
      }
    }
  }

  private Node step(Connection connection, SplittableRandom random, Node parent, int step)
      throws SQLException {
    String branch = "step" + step;
    long start = System.nanoTime();
    Sql.run(connection, "CREATE BRANCH " + branch + " FROM " + parent.branch());
    Sql.run(connection, "USE BRANCH " + branch);
    start = lap(0, start);

    List<Long> values = new ArrayList<>(parent.values());
    connection.setAutoCommit(false);
    for (int update = 0; update < UPDATES; update++) {
      long id = random.nextInt(rows);
      Sql.changeOneRow(connection, "UPDATE stock SET quantity = quantity + 1 WHERE id = ?", id);
      addOne(values, id % ITEMS);
    }
    long item = random.nextInt(ITEMS);
    Sql.changeOneRow(connection, "INSERT INTO stock VALUES (?, ?, 1)", (long) rows + step, item);
    addOne(values, item);
    connection.commit();
    connection.setAutoCommit(true);
    start = lap(1, start);

    Sql.check(branch, Sql.numbers(connection, VALUE), values);
    lap(2, start);
    return new Node(branch, parent.depth() + 1, values);
  }

  private static void addOne(List<Long> values, long item) {
    int category = (int) (item % CATEGORIES);
    values.set(category, values.get(category) + price(item));
  }

  private long lap(int phase, long start) {
    long now = System.nanoTime();
    nanos.addAndGet(phase, now - start);
    return now;
  }
}
