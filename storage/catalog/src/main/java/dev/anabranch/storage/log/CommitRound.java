package dev.anabranch.storage.log;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.retry.CommitLoop;
import dev.anabranch.storage.retry.CommitOutcome;
import java.util.ArrayList;
import java.util.List;

/**
 * One attempt at one record, by the leader of the {@link CommitQueue}. It settles the changes whose
 * outcome it learns, and leaves the others to be decided again.
 */
final class CommitRound {
  private final LogWriter writer;
  private final RecordDraft draft;

  /** The changes that have added to the record. */
  private final List<QueuedChange<?>> writing = new ArrayList<>();

  /** Those that added nothing, in view of entries that may yet fail to land. */
  private final List<QueuedChange<?>> dependent = new ArrayList<>();

  CommitRound(LogWriter writer, RecordDraft draft) {
    this.writer = writer;
    this.draft = draft;
  }

  void run(List<QueuedChange<?>> changes) {
    if (decide(changes) && !writing.isEmpty()) {
      try {
        // The record is everyone's, so the leader's own statement must not stop its reads.
        if (Cancellation.NEVER.during(this::publish)) {
          dependent.forEach(QueuedChange::settle);
        }
      } catch (RuntimeException | Error e) {
        if (!isLeaderInterrupted()) {
          writing.forEach(change -> change.fail(e));
        }
      }
    }
  }

  /** False if the draft cannot be used. */
  private boolean decide(List<QueuedChange<?>> changes) {
    for (QueuedChange<?> change : changes) {
      if (draft.isFull() || (change.goesFirst() && !writing.isEmpty())) {
        break;
      }
      long before = draft.extent();
      Throwable failure = change.decide(draft);
      boolean added = draft.extent() > before;
      if (failure != null && isLeaderInterrupted()) {
        return false;
      } else if (failure != null && added) {
        change.fail(failure);
        return false;
      } else if (added) {
        writing.add(change);
      } else if (writing.isEmpty()) {
        change.settleProvisionally(draft.base());
      } else {
        dependent.add(change);
      }
    }
    return true;
  }

  /** An interrupt fails reads and writes, whoever they are for. It is to stop only the leader. */
  private static boolean isLeaderInterrupted() {
    return Thread.currentThread().isInterrupted();
  }

  /** Whether the record has landed. */
  private boolean publish() {
    LogRecord record = writer.seal(draft);
    if (isLeaderInterrupted() || failStopped()) {
      return false;
    }
    CommitOutcome<LogRecord> outcome = writer.publish(record, draft);
    if (outcome instanceof CommitOutcome.Retry<LogRecord> retry) {
      writing.forEach(change -> change.noteLoss(retry.reason()));
    } else if (outcome instanceof CommitOutcome.Unknown<LogRecord> unknown) {
      AnabranchException doubt = CommitLoop.reported(unknown.failure());
      writing.forEach(change -> change.fail(doubt));
    } else {
      writing.forEach(QueuedChange::land);
    }
    return outcome instanceof CommitOutcome.Done;
  }

  /** The last moment at which a statement can be stopped with nothing changed. */
  private boolean failStopped() {
    for (QueuedChange<?> change : writing) {
      AnabranchException stop = change.findStop();
      if (stop != null) {
        if (!isLeaderInterrupted()) {
          change.fail(stop);
        }
        return true;
      }
    }
    return false;
  }
}
