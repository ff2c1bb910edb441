package dev.anabranch.storage.log;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.type.Micros;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A map of keys to values that any number of processes change in one agreed order. Record N+1 is
 * made from the state after record N, and published with create-if-absent. Each instance is one
 * author's view of an open log.
 */
public final class NumberedLog {
  /** What all views of one open log have in common. */
  private record Shared(
      String identity,
      LogFiles files,
      LogReader reader,
      LogWriter writer,
      WriterTurns turns,
      CommitQueue queue,
      IoPool ioPool) {}

  private final Shared shared;
  private final LogReader reader;
  private final String author;

  /**
   * The newest state that this view has read. It is separate from the reader's, so that another
   * connection's reads cannot advance the log number at which this one's work began.
   */
  private final AtomicReference<LogState> seen;

  private NumberedLog(Shared shared, String author) {
    this.shared = shared;
    this.reader = shared.reader();
    this.author = author;
    this.seen = new AtomicReference<>(reader.known());
  }

  /** Opens the log, at number -1 if it has no record yet. */
  public static NumberedLog open(
      ObjectStore store, String warehouseId, String author, IoPool ioPool) {
    LogFiles files = new LogFiles(store);
    WriterTurns turns = new WriterTurns(store);
    LogReader reader = new LogReader(files, ioPool, turns::observe);
    reader.open();
    LogWriter writer = new LogWriter(files, reader, turns, ioPool);
    CommitQueue queue = new CommitQueue(reader, writer, store.isInMemory());
    return new NumberedLog(
        new Shared(warehouseId + store.root(), files, reader, writer, turns, queue, ioPool),
        author);
  }

  /** A view of the same log for another writer. This makes no request. */
  public NumberedLog forAuthor(String author) {
    return new NumberedLog(shared, author);
  }

  /** The objects that ride in its records, and the loose ones beside it. */
  public HashedObjects objects() {
    return reader.objects();
  }

  /**
   * Whether the store still holds the history read so far, and has not been replaced by another
   * warehouse or restored from a backup. This is one request.
   */
  public boolean isCurrent() {
    return reader.isCurrent();
  }

  /** Names this log uniquely in the JVM. A copy of the warehouse has another identity. */
  public String identity() {
    return shared.identity();
  }

  /** The newest state seen so far, without asking the store. */
  public LogState lastKnown() {
    return requireNonNull(seen.get());
  }

  /** The newest state that any view has seen. */
  public LogState newestKnown() {
    return reader.known();
  }

  /** The state now. When nothing has happened, this is one request. */
  public LogState latest() {
    shared.turns().noteActivity();
    return LogReader.raise(seen, reader.latest());
  }

  /**
   * Puts a change in the queue, and returns its result once that stands: when what it added to the
   * record is durable, or else when the state that it saw is known to have been the newest.
   *
   * @param decide must be quick, and must not write to the log. It may run on another thread, and
   *     runs again whenever its record does not land. If it fails, no other change does.
   */
  public <T> T submit(Cancellation cancellation, Function<RecordDraft, T> decide) {
    return submit(new QueuedChange<>(cancellation, false, decide));
  }

  /** The same, for a change that reads past records, and so must be the first of its own. */
  public <T> T submitFirst(Cancellation cancellation, Function<RecordDraft, T> decide) {
    return submit(new QueuedChange<>(cancellation, true, decide));
  }

  private <T> T submit(QueuedChange<T> change) {
    try {
      return shared.queue().submit(change);
    } finally {
      LogReader.raise(seen, reader.known());
    }
  }

  /** {@linkplain #submit Submits} the update that {@code decide} makes, if it makes one. */
  public Optional<LogRecord.Update> append(
      Cancellation cancellation, Function<LogState, Optional<LogRecord.Update>> decide) {
    return appendAll(cancellation, state -> decide.apply(state).stream().toList()).stream()
        .findAny();
  }

  /** The same for any number of updates, which land together. */
  public List<LogRecord.Update> appendAll(
      Cancellation cancellation, Function<LogState, List<LogRecord.Update>> decide) {
    return submit(
        cancellation,
        record -> {
          List<LogRecord.Update> updates = decide.apply(record.state());
          if (!updates.isEmpty()) {
            record.add(author, updates);
          }
          return updates;
        });
  }

  /** Who this view's entries are by. */
  public String author() {
    return author;
  }

  /** Fails if only a newer driver may write. For work that deletes files, and adds no record. */
  public void requireWritable() {
    shared.writer().requireWritable(latest());
  }

  /** For a writer that publishes elsewhere: ends format 1, as any record of ours would. */
  public void upgrade(Cancellation cancellation) {
    shared.writer().requireWritable(reader.known());
    if (isOfFormat1(reader.known())) {
      LogRecord.Update update =
          new LogRecord.Update("upgrade", "format", null, "" + FormatVersion.VERSION);
      append(cancellation, state -> Optional.of(update).filter(any -> isOfFormat1(state)));
    }
  }

  private static boolean isOfFormat1(LogState state) {
    return state.since() > state.number() && state.values().get("format").isEmpty();
  }

  /**
   * Asks other processes to leave a key alone for a time, if any has written after record {@code
   * since}. Their changes learn of it through {@link RecordDraft#isClaimed}.
   *
   * @return ends the claim
   */
  public Runnable claim(String key, Duration time, long since, Cancellation cancellation) {
    return shared.turns().claim(key, time, since, cancellation);
  }

  /** Waits for as long as another process has a claim on the key. */
  public void awaitRelease(String key, Cancellation cancellation) {
    shared.turns().awaitRelease(key, cancellation);
  }

  /** All records, newest first, each read when it is needed. */
  public Stream<LogRecord> records() {
    return LongStream.iterate(latest().number(), n -> n >= 0, n -> n - 1).mapToObj(this::record);
  }

  public LogRecord record(long number) {
    Cancellation.current().check();
    return reader.objects().records().read(number).record();
  }

  /** The state after a record that exists. */
  public LogState at(long number) {
    return reader.at(number);
  }

  /** The last known record that was written by this time, going by its writer's clock; or 0. */
  public long lastNumberAt(Instant time) {
    long found = 0;
    for (long later = lastKnown().number() + 1; later - found > 1; ) {
      long middle = (found + later) / 2;
      if (Micros.toInstant(shared.files().read(middle).time()).isAfter(time)) {
        later = middle;
      } else {
        found = middle;
      }
    }
    return found;
  }

  /** Lists the log's files, and fails with the name of a record that they show to be missing. */
  public void requireWhole() {
    reader.requireWhole();
  }

  /** Fails so too if the log ends before {@code number}, which the file {@code witness} names. */
  public void requireReached(long number, String witness) {
    reader.requireReached(number, witness);
  }

  /**
   * Takes all tails and predicates but the live ones out of the records before {@code below}.
   * Reading one then fails as for a missing file. Index files that a crash has left out are written
   * too.
   *
   * @param live every one that is needed or may yet come to be, and the ancestors of those tails
   */
  public TailSweep.Outcome emptyTails(
      long below, Set<Hash> live, boolean dryRun, Cancellation cancellation) {
    LogState state = latest();
    TailSweep sweep = new TailSweep(shared.files(), live, dryRun);
    long end = Math.min(below, state.number() + 1);
    if (dryRun) {
      return sweep.run(state.since(), end, shared.ioPool(), cancellation);
    }
    shared.writer().requireWritable(state);
    try {
      TailSweep.Outcome outcome = sweep.run(state.since(), end, shared.ioPool(), cancellation);
      reader.objects().index().repair(state.since(), state.number());
      return outcome;
    } finally {
      reader.objects().records().clear();
    }
  }

  /**
   * Deletes the temporary files that killed writers have left of the records up to this one, which
   * exists. A writer that is still at work on one has lost its number anyway.
   */
  public void deleteDrafts(long upTo) {
    ObjectStore store = shared.files().store();
    try (Stream<ObjectStore.Listed> all = store.list(LogLayout.FOLDER)) {
      all.map(ObjectStore.Listed::key)
          .filter(
              key ->
                  key.endsWith(".tmp")
                      && LogLayout.numberOf(key.substring(0, key.indexOf('.')))
                              .orElse(Long.MAX_VALUE)
                          <= upTo)
          .toList()
          .forEach(store::delete);
    }
  }

  /** Call it once, on any view, before the store is closed. */
  public void close() {
    shared.writer().close();
  }
}
