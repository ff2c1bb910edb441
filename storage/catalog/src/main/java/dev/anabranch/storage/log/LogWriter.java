package dev.anabranch.storage.log;

import static dev.anabranch.storage.log.LogLayout.CHECKPOINT_INTERVAL;

import dev.anabranch.storage.commit.ObjectBatch;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.retry.CommitOutcome;
import dev.anabranch.storage.type.Micros;
import java.time.Instant;

/** Makes and publishes records. Only the leader of the {@link CommitQueue} calls it to write. */
final class LogWriter {
  private final LogFiles files;
  private final LogReader reader;
  private final ObjectDatabase objects;
  private final WriterTurns turns;
  private final IoPool ioPool;
  private long sent;
  private volatile boolean aheadOfHint;

  LogWriter(LogFiles files, LogReader reader, WriterTurns turns, IoPool ioPool) {
    this.files = files;
    this.reader = reader;
    this.objects = reader.objects();
    this.turns = turns;
    this.ioPool = ioPool;
  }

  /**
   * Waits for this process's turn, and starts a record. A lone writer does not ask a remote store
   * for news first: if there is any, all that it costs is the record's number.
   */
  RecordDraft begin(Cancellation cancellation) {
    turns.await(cancellation, () -> reader.latest().number());
    RecordDraft draft = new RecordDraft(reader.known(), turns.claimedKey());
    objects.setWaiting(draft.objects());
    return draft;
  }

  /** Called after each {@link #begin}, whatever has come of it. */
  void end() {
    objects.setWaiting(null);
    files.forgetSent();
  }

  /** Makes the record that directly follows the draft's state. Only loose nodes are written yet. */
  LogRecord seal(RecordDraft draft) {
    LogState base = draft.base();
    requireWritable(base);
    reader.requireCurrent(base);
    long number = base.number() + 1;
    ObjectBatch batch = draft.objects();
    LogMap.Checkpoint checkpoint =
        number % CHECKPOINT_INTERVAL == 0 ? base.values().save(batch) : null;
    return new LogRecord(
        FormatVersion.VERSION,
        number,
        turns.writer() + "-" + sent++,
        number == 0 ? null : base.writeId(),
        Micros.of(Instant.now()),
        base.since(),
        null,
        turns.backWithin(),
        checkpoint == null ? null : checkpoint.keys(),
        checkpoint == null ? null : checkpoint.mappings(),
        draft.entries(),
        objects.pack(batch, number),
        objects.hintsFor(batch));
  }

  void requireWritable(LogState state) {
    if (state.writerFeatures() != null) {
      FormatVersion.requireFeatures(state.writerFeatures(), "Writing to", files.store().root());
    }
  }

  /** The point of no return. If it throws, the record has not landed. */
  CommitOutcome<LogRecord> publish(LogRecord record, RecordDraft draft) {
    LogState next = LogState.after(record, draft.base().values());
    long start = System.nanoTime();
    CommitOutcome<LogRecord> outcome = files.publish(record);
    if (outcome instanceof CommitOutcome.Retry) {
      turns.lost(System.nanoTime() - start);
    } else if (outcome instanceof CommitOutcome.Done) {
      try {
        landed(record, draft, next, System.nanoTime() - start);
      } catch (RuntimeException | OutOfMemoryError e) {
        // The change must not seem to have failed. The record is read back like any other's.
        turns.readNextTime();
      }
    }
    return outcome;
  }

  private void landed(LogRecord record, RecordDraft draft, LogState next, long nanos) {
    objects.landed(record, draft.objects());
    reader.advance(next);
    turns.landed(record.number(), nanos);
    aheadOfHint = record.number() != LogLayout.lastOfRange(record.number());
    if (!aheadOfHint) {
      ioPool.inBackground(
          () -> {
            // In a warehouse that has been replaced, these files would tell of lost records.
            if (files.holds(next)) {
              objects.index().write(next.number(), next.since());
              files.writeHint(next.number());
            }
          });
    }
  }

  /** Leaves an exact hint, which speeds the next opening and shows if the last records get lost. */
  void close() {
    if (aheadOfHint && !files.store().isInMemory()) {
      try {
        LogState last = reader.latest();
        if (reader.isCurrent()) {
          files.writeHint(last.number());
        }
      } catch (AnabranchException ignored) {
        // An older hint costs a few probes.
      }
    }
  }
}
