package dev.anabranch.sqllogic.application;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A table with a key, used through statements that are prepared once, and what it must hold. */
final class Accounts implements AutoCloseable {
  static final String READ = "SELECT balance FROM accounts WHERE id = ?";
  static final String UPDATE = "UPDATE accounts SET balance = balance + 1 WHERE id = ?";

  private final Connection connection;
  private final Keys keys;
  private final PreparedStatement read;
  private final PreparedStatement insert;
  private final PreparedStatement update;
  private final PreparedStatement delete;
  private final SplittableRandom random = new SplittableRandom(1);
  private final Map<Integer, Long> updates = new HashMap<>();
  private final BitSet deleted = new BitSet();
  private int rows;

  /** The table must be as it was loaded. Closing this closes the connection. */
  Accounts(Connection connection, Keys keys, int rows) throws SQLException {
    this.connection = connection;
    this.keys = keys;
    this.rows = rows;
    read = connection.prepareStatement(READ);
    insert = connection.prepareStatement("INSERT INTO accounts VALUES (?, ?, ?)");
    update = connection.prepareStatement(UPDATE);
    delete = connection.prepareStatement("DELETE FROM accounts WHERE id = ?");
  }

  static Path csv(Setup setup, Keys keys, int rows) throws IOException {
    return setup.csv(
        "id,owner,balance", rows, row -> keys.of(row) + "," + owner(row) + "," + opening(row));
  }

  /** Returns the URL, once the database is closed again. */
  static String load(Engine engine, String url, Keys keys, Path csv) throws SQLException {
    try (Connection connection = engine.connect(url)) {
      String columns = "id " + keys.type + " PRIMARY KEY, owner VARCHAR, balance BIGINT";
      engine.load(connection, "accounts", columns, csv);
    }
    return url;
  }

  private static String owner(long row) {
    return "owner " + row;
  }

  static long opening(long row) {
    return row * 7919 % 100_003;
  }

  private long balance(int row) {
    return opening(row) + updates.getOrDefault(row, 0L);
  }

  private int anyRow() {
    int row;
    do {
      row = random.nextInt(rows);
    } while (deleted.get(row));
    return row;
  }

  void read() throws SQLException {
    int row = anyRow();
    Sql.check(READ, Sql.numbers(Sql.bind(read, keys.of(row))), List.of(balance(row)));
  }

  void insert() throws SQLException {
    int row = rows++;
    Sql.check(
        "An insert", Sql.bind(insert, keys.of(row), owner(row), opening(row)).executeUpdate(), 1);
  }

  void update() throws SQLException {
    Sql.check(UPDATE, nextUpdate().executeUpdate(), 1);
  }

  private PreparedStatement nextUpdate() throws SQLException {
    int row = anyRow();
    updates.merge(row, 1L, Long::sum);
    return Sql.bind(update, keys.of(row));
  }

  void insertAndCommit(int count) throws SQLException {
    connection.setAutoCommit(false);
    for (int done = 0; done < count; done++) {
      insert();
    }
    commit();
  }

  void updateBatch(int count) throws SQLException {
    for (int done = 0; done < count; done++) {
      nextUpdate().addBatch();
    }
    commitBatch(update, count);
  }

  void deleteBatch(int count) throws SQLException {
    for (int done = 0; done < count; done++) {
      int row = anyRow();
      deleted.set(row);
      Sql.bind(delete, keys.of(row)).addBatch();
    }
    commitBatch(delete, count);
  }

  /** In a transaction, since the other engines would commit each entry by itself. */
  private void commitBatch(PreparedStatement batch, int count) throws SQLException {
    connection.setAutoCommit(false);
    Sql.check("A batch", Arrays.stream(batch.executeBatch()).sum(), count);
    commit();
  }

  private void commit() throws SQLException {
    connection.commit();
    connection.setAutoCommit(true);
  }

  void checkTotals() throws SQLException {
    long total = 0;
    for (int row = 0; row < rows; row++) {
      total += deleted.get(row) ? 0 : balance(row);
    }
    Sql.check(
        "The totals",
        Sql.numbers(connection, "SELECT count(*), sum(balance) FROM accounts"),
        List.of((long) rows - deleted.cardinality(), total));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
