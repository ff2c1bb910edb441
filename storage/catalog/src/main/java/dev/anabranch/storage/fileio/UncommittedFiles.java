package dev.anabranch.storage.fileio;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * The files that one transaction has written, in order, so that a rollback can delete them. Any
 * thread may call it: statements write from many, and an abort closes from another.
 */
public final class UncommittedFiles {
  private static final Set<SqlState> REFUSALS =
      Set.of(
          SqlState.LOST_RACE,
          SqlState.VACUUMED,
          SqlState.CANCELLED,
          SqlState.UNKNOWN_OBJECT,
          SqlState.READ_ONLY,
          SqlState.NOT_PERMITTED,
          SqlState.NOT_SUPPORTED,
          SqlState.DISK_FULL);

  private record Written(FileIO writer, String location) {}

  private final List<Written> written = new ArrayList<>();

  /** Rolled back, and waiting for the readers to finish. */
  private final List<Written> doomed = new ArrayList<>();

  private int readers;
  private boolean offered;
  private boolean lost;

  /** Whether a commit that failed so has published nothing. Any other failure may hide a commit. */
  public static boolean surelyFailed(AnabranchException failure) {
    return REFUSALS.contains(failure.state());
  }

  /** The file is deleted through its writer, which first waits for an upload that is under way. */
  public synchronized void add(FileIO writer, String location) {
    written.add(new Written(writer, location));
  }

  /** A mark for {@link #discardFrom}. */
  public synchronized int count() {
    return written.size();
  }

  /** Deletes the files written since the mark, unless a commit may name them. */
  public void discardFrom(int mark) {
    synchronized (this) {
      if (offered || mark >= written.size()) {
        return;
      }
      List<Written> later = written.subList(mark, written.size());
      doomed.addAll(later);
      later.clear();
    }
    deleteIfUnread();
  }

  /** Deletes all the files, unless a commit may name them. */
  public void discard() {
    synchronized (this) {
      lost |= !offered && !written.isEmpty();
    }
    discardFrom(0);
  }

  /** From now on a commit may name the files, so none is deleted. */
  public synchronized void offer() {
    if (lost) {
      throw SqlState.CONNECTION_CLOSED.error("The transaction has been rolled back.");
    }
    offered = true;
  }

  /** Undoes {@link #offer}. Call it only if the commit has surely failed. */
  public synchronized void withdraw() {
    offered = false;
  }

  /** The same rows. Deletions wait until they are closed, since they may come from these files. */
  public BatchStream keptFor(BatchStream rows) {
    synchronized (this) {
      if (written.isEmpty()) {
        return rows;
      }
      readers++;
    }
    AtomicBoolean open = new AtomicBoolean(true);
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        return rows.next();
      }

      @Override
      public void close() {
        try {
          rows.close();
        } finally {
          if (open.getAndSet(false)) {
            release();
          }
        }
      }
    };
  }

  private void release() {
    synchronized (this) {
      readers--;
    }
    deleteIfUnread();
  }

  private void deleteIfUnread() {
    List<Written> files;
    synchronized (this) {
      if (readers > 0 || doomed.isEmpty()) {
        return;
      }
      files = List.copyOf(doomed);
      doomed.clear();
    }
    // The statement may have failed because it was cancelled.
    boolean unused = Cancellation.NEVER.during(() -> delete(files));
  }

  /** Gives up at the first failure, so as not to wait for each file on a store that is down. */
  private static boolean delete(List<Written> files) {
    try {
      files.forEach(file -> file.writer().deleteFile(file.location()));
      return true;
    } catch (AnabranchException e) {
      // A vacuum finds the rest, and the caller has its own outcome to report.
      return false;
    }
  }
}
