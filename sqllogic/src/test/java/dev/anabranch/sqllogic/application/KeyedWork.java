package dev.anabranch.sqllogic.application;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;

/** One connection reads and writes single rows of a large table on a disk. */
final class KeyedWork {
  /** What Anabranch's table has been through. The other engines' tables are always fresh. */
  record History(boolean branched, int writes) {
    static final History FRESH = new History(false, 0);

    String title() {
      return (branched ? ", on a branch" : "")
          + (writes > 0 ? ", after " + Markdown.figure(writes) + " writes" : "");
    }
  }

  private static final int BATCH_RUNS = 3;

  private KeyedWork() {}

  static void rows(Setup setup, Keys keys, History history) throws IOException, SQLException {
    List<Accounts> tables = open(setup, keys, history);
    Race.heading(setup, caption(setup, keys) + history.title());
    Race.run(setup, "Read a row by key", tables, Accounts::read);
    Race.run(setup, "Insert a row, durably", tables, Accounts::insert);
    Race.run(setup, "Update a row by key, durably", tables, Accounts::update);
    Race.run(setup, "20 inserts and a commit", tables, table -> table.insertAndCommit(20));
    Race.run(setup, "A batch of 100 updates", tables, table -> table.updateBatch(100));
    Race.run(setup, "Read a row by key, after all these", tables, Accounts::read);
    checkAndClose(tables);
  }

  static void batches(Setup setup, Keys keys, int size) throws IOException, SQLException {
    if (2L * BATCH_RUNS * size > setup.rows()) {
      throw new IllegalArgumentException("--rows is too small for batches of " + size);
    }
    List<Accounts> tables = open(setup, keys, History.FRESH);
    Race.heading(setup, caption(setup, keys));
    String title = "A batch of " + Markdown.figure(size);
    repeat(title + " updates", tables, table -> table.updateBatch(size));
    repeat(title + " deletes", tables, table -> table.deleteBatch(size));
    checkAndClose(tables);
  }

  private static void repeat(String title, List<Accounts> tables, Race.Work<Accounts> work)
      throws SQLException {
    List<List<Double>> times = new ArrayList<>();
    tables.forEach(table -> times.add(new ArrayList<>()));
    for (int run = 0; run < BATCH_RUNS; run++) {
      for (int engine = 0; engine < tables.size(); engine++) {
        times.get(engine).add(Race.time(tables.get(engine), work));
      }
    }
    Race.print(title, times);
  }

  static String caption(Setup setup, Keys keys) {
    return Markdown.figure(setup.rows()) + " rows with " + keys.title;
  }

  private static List<Accounts> open(Setup setup, Keys keys, History history)
      throws IOException, SQLException {
    Path csv = Accounts.csv(setup, keys, setup.rows());
    List<Accounts> tables = new ArrayList<>();
    for (Engine engine : setup.engines()) {
      Connection connection =
          engine.connect(Accounts.load(engine, engine.onDisk(setup.folder()), keys, csv));
      if (engine == Engine.ANABRANCH && history.branched()) {
        Sql.run(connection, "CREATE BRANCH work");
        Sql.run(connection, "USE BRANCH work");
      }
      tables.add(new Accounts(connection, keys, setup.rows()));
    }
    for (int write = 0; write < history.writes(); write += 2) {
      tables.get(0).insert();
      tables.get(0).update();
    }
    return tables;
  }

  private static void checkAndClose(List<Accounts> tables) throws SQLException {
    for (Accounts table : tables) {
      table.checkTotals();
      table.close();
    }
  }

  /** Each of the three columns holds random text. */
  static void indexes(Setup setup) throws IOException, SQLException {
    int rows = setup.rows();
    LongFunction<Object> id = Keys.RANDOM::of;
    LongFunction<Object> email = row -> Keys.RANDOM.of(rows + row);
    LongFunction<Object> token = row -> Keys.RANDOM.of(2L * rows + row);
    Path csv =
        setup.csv(
            "id,email,token,n",
            rows,
            row -> id.apply(row) + "," + email.apply(row) + "," + token.apply(row) + "," + row);
    List<Connection> connections = new ArrayList<>();
    for (Engine engine : setup.engines()) {
      Connection connection = engine.connect(engine.onDisk(setup.folder()));
      connections.add(connection);
      String columns = "id VARCHAR PRIMARY KEY, email VARCHAR UNIQUE, token VARCHAR, n BIGINT";
      engine.load(connection, "users", columns, csv);
      Sql.run(connection, "CREATE INDEX users_token ON users (token)");
    }
    Race.heading(setup, Markdown.figure(rows) + " rows with three columns of random text");
    lookUp(setup, "Read a row by its primary key", connections, "id", id);
    lookUp(setup, "By a `UNIQUE` column", connections, "email", email);
    lookUp(setup, "By a column of `CREATE INDEX`", connections, "token", token);
    for (Connection connection : connections) {
      connection.close();
    }
  }

  private static void lookUp(
      Setup setup,
      String title,
      List<Connection> connections,
      String column,
      LongFunction<Object> value)
      throws SQLException {
    List<PreparedStatement> queries = new ArrayList<>();
    for (Connection connection : connections) {
      queries.add(connection.prepareStatement("SELECT n FROM users WHERE " + column + " = ?"));
    }
    SplittableRandom random = new SplittableRandom(1);
    Race.run(
        setup,
        title,
        queries,
        query -> {
          long row = random.nextInt(setup.rows());
          Sql.check(title, Sql.numbers(Sql.bind(query, value.apply(row))), List.of(row));
        });
  }
}
