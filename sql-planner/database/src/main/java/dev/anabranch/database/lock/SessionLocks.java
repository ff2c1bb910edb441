package dev.anabranch.database.lock;

import dev.anabranch.compiler.syntax.Locking;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One connection's part of a {@link LockTable}. */
public final class SessionLocks {
  /** A lock takes some 200 bytes. Beyond this many, a transaction locks whole tables. */
  private static final int MOST_LOCKS = 100_000;

  private final LockTable table;
  private final LockTable.Owner owner = new LockTable.Owner();

  public SessionLocks(LockTable table) {
    this.table = table;
  }

  public boolean areUsed() {
    return table.isUsed();
  }

  public void markUsed() {
    table.markUsed();
  }

  /** How many more rows it may lock one by one. A few are always allowed. */
  public int room() {
    return Math.max(MOST_LOCKS / 100, MOST_LOCKS - count());
  }

  /**
   * Takes the locks in one order for everybody, so that two statements do not deadlock each other.
   * Those that are not to wait come first. It stops at a row that is to be skipped.
   *
   * @return the worst outcome
   */
  public LockTable.Outcome acquire(
      List<LockRequest> requests, Duration timeout, Cancellation cancellation) {
    List<LockRequest> ordered = new ArrayList<>(requests);
    ordered.sort(
        Comparator.comparing((LockRequest request) -> request.target().row() != 0)
            .thenComparing(request -> request.waiting() == Locking.Wait.WAIT)
            .thenComparing(LockRequest::target)
            .thenComparing(LockRequest::mode, Comparator.reverseOrder()));
    LockTable.Outcome worst = LockTable.Outcome.HELD;
    for (LockRequest request : ordered) {
      LockTable.Outcome outcome = table.acquire(owner, request, timeout, cancellation);
      if (outcome == LockTable.Outcome.BUSY && request.waiting() == Locking.Wait.NOWAIT) {
        throw SqlState.LOCK_NOT_AVAILABLE.error(
            "Another transaction has locked %s, and NOWAIT does not wait.", request.target());
      } else if (outcome == LockTable.Outcome.BUSY) {
        return outcome;
      }
      worst = outcome.compareTo(worst) > 0 ? outcome : worst;
    }
    return worst;
  }

  public boolean isFree(LockRequest request) {
    return table.isFree(owner, request);
  }

  /** Also a mark for {@link #releaseFrom}. */
  public int count() {
    return table.count(owner);
  }

  public void releaseFrom(int mark) {
    table.releaseFrom(owner, mark);
  }
}
