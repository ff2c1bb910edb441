package dev.anabranch.migrations.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.Connection;
import java.sql.ConnectionBuilder;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Lets one migrator at a time work on a branch's history table, across processes and hosts.
 *
 * <p>The lock is a lease, which a thread renews through a connection of its own. A waiter that sees
 * no renewal for a whole lease takes the lock over. Each side measures time by its own clock, so
 * the clocks need not agree.
 */
public final class MigrationLock implements AutoCloseable {
  private static final String LEASE_PROPERTY = "anabranch.migration.lease";
  private static final long DEFAULT_LEASE_SECONDS = 30;
  private static final int RENEWALS_PER_LEASE = 6;
  private static final long POLL_MILLIS = 200;

  private final LockBranch branch;
  private final String holder;
  private final Duration lease;
  private Optional<LockClaim> own = Optional.empty();
  private long renewedAt;
  private boolean lost;

  private MigrationLock(LockBranch branch, String holder, Duration lease) {
    this.branch = branch;
    this.holder = holder;
    this.lease = lease;
  }

  /** The lock of a history table on the connection's branch, not yet acquired. */
  public static MigrationLock of(Connection migrating, String schema, String table)
      throws SQLException {
    long seconds = Long.getLong(LEASE_PROPERTY, DEFAULT_LEASE_SECONDS);
    if (seconds < 1) {
      throw new SQLException(LEASE_PROPERTY + " is in seconds, and must be at least 1.", "22023");
    }
    String subject =
        (schema + "." + table).toLowerCase(Locale.ROOT)
            + " on "
            + new SqlRunner(migrating).column("SELECT current_branch()").get(0);
    String name = "migration-lock-" + UUID.nameUUIDFromBytes(subject.getBytes(UTF_8));
    return new MigrationLock(
        new LockBranch(migrating.unwrap(ConnectionBuilder.class).build(), name),
        "process " + ProcessHandle.current().pid() + ", for " + subject,
        Duration.ofSeconds(seconds));
  }

  /**
   * Waits for the lock.
   *
   * @param waiting is told of each holder that this waits for
   * @return false if the patience ran out
   */
  public synchronized boolean acquire(Duration patience, Consumer<LockClaim> waiting)
      throws SQLException {
    long start = System.nanoTime();
    String seenHead = "";
    String seenToken = "";
    long seenAt = start;
    while (true) {
      Optional<String> head = branch.head();
      Optional<LockClaim> other = head.isPresent() ? branch.claim() : Optional.empty();
      if (other.isEmpty()) {
        if (take()) {
          return true;
        }
      } else if (!head.get().equals(seenHead)) {
        seenHead = head.get();
        seenAt = System.nanoTime();
        if (!other.get().token().equals(seenToken)) {
          seenToken = other.get().token();
          waiting.accept(other.get());
        }
      } else if (hasPassed(other.get().lease(), seenAt)) {
        branch.dropAt(seenHead);
        continue;
      }
      if (hasPassed(patience, start)) {
        return false;
      }
      try {
        MILLISECONDS.timedWait(this, POLL_MILLIS);
      } catch (InterruptedException interrupt) {
        Thread.currentThread().interrupt();
        throw new SQLException(
            "The wait for the migration lock was interrupted.", "57014", interrupt);
      }
    }
  }

  /** To call before a commit. Fails if another migrator may be at work. */
  public synchronized void confirm() throws SQLException {
    if (hasPassed(lease.dividedBy(2), renewedAt)) {
      renew();
    }
    if (lost) {
      throw new SQLException(
          "This migrator has lost its lock: it was released by force, or not renewed for %d s. Run it again. If the process can stall so long, raise the system property %s."
              .formatted(lease.toSeconds(), LEASE_PROPERTY),
          "55P03");
    }
  }

  /** Whoever has the lock now. */
  public synchronized Optional<LockClaim> claim() throws SQLException {
    return branch.claim();
  }

  /** Frees the lock, whoever has it. */
  public synchronized void releaseByForce() throws SQLException {
    branch.drop();
  }

  /** Releases the lock if this has it. */
  @Override
  public synchronized void close() throws SQLException {
    Optional<LockClaim> held = own;
    own = Optional.empty();
    notifyAll();
    try (branch) {
      if (held.isPresent()) {
        branch.release(held.get());
      }
    }
  }

  private boolean take() throws SQLException {
    LockClaim claim = new LockClaim(UUID.randomUUID().toString(), holder, Instant.now(), lease);
    renewedAt = System.nanoTime();
    if (!branch.take(claim)) {
      return false;
    }
    own = Optional.of(claim);
    Thread renewer = new Thread(this::keepRenewing, "anabranch-migration-lock");
    renewer.setDaemon(true);
    renewer.start();
    return true;
  }

  private synchronized void keepRenewing() {
    while (own.isPresent() && !lost) {
      try {
        MILLISECONDS.timedWait(this, lease.toMillis() / RENEWALS_PER_LEASE);
        renew();
      } catch (SQLException failure) {
        // The store may answer next time. If it does not, confirm() reports it to the migrator.
      } catch (InterruptedException interrupt) {
        return;
      }
    }
  }

  private void renew() throws SQLException {
    if (own.isPresent() && !lost) {
      // A waiter can see the renewal only after this moment, so its lease ends later than ours.
      long start = System.nanoTime();
      lost = !branch.renew(own.get());
      renewedAt = start;
    }
  }

  private static boolean hasPassed(Duration time, long since) {
    return Duration.ofNanos(System.nanoTime() - since).compareTo(time) >= 0;
  }
}
