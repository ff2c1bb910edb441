package dev.anabranch.migrations.support;

import static dev.anabranch.migrations.support.SqlRunner.literal;
import static dev.anabranch.migrations.support.SqlRunner.quote;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The branch that stands for a lock while it is held. Whoever creates the view {@code
 * migration_lock.claim} on it has the lock. Each step is atomic between processes, and leaves
 * nothing in the branch that is being migrated, so no merge or new branch can carry a lock.
 */
final class LockBranch implements AutoCloseable {
  /** The branch or its claim has gone, is there already, or was changed by another's commit. */
  private static final Set<String> LOST_RACE = Set.of("42704", "42P01", "42710", "42P07", "40001");

  private final Connection connection;
  private final SqlRunner sql;
  private final String name;

  /** Takes over the connection. */
  LockBranch(Connection connection, String name) {
    this.connection = connection;
    this.sql = new SqlRunner(connection);
    this.name = name;
  }

  /** Changes with each claim and renewal. */
  Optional<String> head() throws SQLException {
    return sql.column("SELECT commitHash FROM sys.refs WHERE refName = ?", name).stream()
        .findFirst();
  }

  Optional<LockClaim> claim() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT * FROM " + view())) {
      row.next();
      return Optional.of(
          new LockClaim(
              row.getString("token"),
              row.getString("holder"),
              Instant.parse(row.getString("since")),
              Duration.parse(row.getString("lease"))));
    } catch (SQLException failure) {
      rethrowUnlessRace(failure);
      return Optional.empty();
    }
  }

  boolean take(LockClaim claim) throws SQLException {
    return attempt(
        () -> {
          sql.execute("CREATE BRANCH IF NOT EXISTS " + quote(name) + " FROM BRANCH main");
          sql.execute("CREATE SCHEMA IF NOT EXISTS migration_lock AT BRANCH " + quote(name));
          sql.execute("CREATE VIEW " + definition(claim));
          return true;
        });
  }

  /** False if the lock is no longer this claim's. */
  boolean renew(LockClaim claim) throws SQLException {
    return attempt(
        () -> {
          if (!isHeldBy(claim)) {
            return false;
          }
          sql.execute("CREATE OR REPLACE VIEW " + definition(claim));
          return true;
        });
  }

  void release(LockClaim claim) throws SQLException {
    // The head comes first: if another migrator takes over after that, the drop misses.
    Optional<String> head = head();
    if (head.isPresent() && isHeldBy(claim)) {
      dropAt(head.get());
    }
  }

  /** Does nothing if the branch has moved on. */
  void dropAt(String head) throws SQLException {
    try {
      sql.execute("DROP BRANCH IF EXISTS " + quote(name) + " AT COMMIT " + literal(head));
    } catch (SQLException failure) {
      rethrowUnlessRace(failure);
    }
  }

  void drop() throws SQLException {
    sql.execute("DROP BRANCH IF EXISTS " + quote(name) + " FORCE");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private boolean isHeldBy(LockClaim claim) throws SQLException {
    return claim().filter(found -> found.token().equals(claim.token())).isPresent();
  }

  private String view() {
    return "migration_lock.claim AT BRANCH " + quote(name);
  }

  private String definition(LockClaim claim) {
    // The last column makes each renewal a change, and so a commit.
    return "%s AS SELECT %s AS token, %s AS holder, %s AS since, %s AS lease, %s AS renewal"
        .formatted(
            view(),
            literal(claim.token()),
            literal(claim.holder()),
            literal(claim.since().toString()),
            literal(claim.lease().toString()),
            literal(UUID.randomUUID().toString()));
  }

  private boolean attempt(Step step) throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    connection.setAutoCommit(false);
    try {
      boolean done = step.run();
      connection.commit();
      return done;
    } catch (SQLException failure) {
      rethrowUnlessRace(failure);
      return false;
    } finally {
      connection.rollback();
      connection.setAutoCommit(true);
    }
  }

  private static void rethrowUnlessRace(SQLException failure) throws SQLException {
    if (failure.getSQLState() == null || !LOST_RACE.contains(failure.getSQLState())) {
      throw failure;
    }
  }

  private interface Step {
    boolean run() throws SQLException;
  }
}
