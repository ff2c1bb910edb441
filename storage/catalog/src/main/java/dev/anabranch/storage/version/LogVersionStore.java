package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.CommitStore;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.log.Backoff;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.NumberedLog;
import dev.anabranch.storage.log.Turns;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.type.Micros;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps refs in the warehouse's own numbered log. */
public final class LogVersionStore implements VersionStore {
  private static final String REF_KEYS = "ref/";
  private static final Pattern HASH_PREFIX = Pattern.compile("[0-9a-fA-F]{8,40}");

  private final NumberedLog log;
  private final CommitStore commits;
  private final String author;

  public LogVersionStore(NumberedLog log, CommitStore commits, String author) {
    this.log = log;
    this.commits = commits;
    this.author = author;
  }

  /** Gives an empty log its first commit and {@code main}. Of racing callers, one does. */
  public void initialize() {
    if (log.lastKnown().number() < 0) {
      CatalogState state = commits.emptyState().with(new SchemaEntry("public"));
      Commit first = commits.write(null, CommitDraft.of(state, "Create the warehouse"), author);
      createRef(new Ref(Ref.MAIN, Ref.Type.BRANCH, first.hash()));
    }
  }

  @Override
  public List<Ref> refs() {
    return log.latest().values().toMap().entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(REF_KEYS))
        .map(entry -> decode(entry.getKey(), entry.getValue()))
        .toList();
  }

  @Override
  public Optional<Ref> findRef(String name) {
    return log.latest().values().get(REF_KEYS + name).map(value -> decode(REF_KEYS + name, value));
  }

  @Override
  public boolean createRef(Ref ref) {
    Ref.checkName(ref.name());
    return swap("create", null, ref, new Cancellation());
  }

  @Override
  public boolean assignRef(Ref expected, Hash target) {
    return swap("assign", expected, expected.at(target), new Cancellation());
  }

  @Override
  public boolean dropRef(Ref expected) {
    if (expected.name().equals(Ref.MAIN)) {
      throw SqlState.INVALID_STATEMENT.error(
          "The branch 'main' cannot be dropped. ALTER BRANCH main ASSIGN moves it.");
    }
    return swap("drop", expected, null, new Cancellation());
  }

  /** Losing a number to another ref's writer repeats only this step, and not the caller's work. */
  private boolean swap(
      String action, @Nullable Ref before, @Nullable Ref after, Cancellation cancellation) {
    String key = REF_KEYS + Objects.requireNonNullElse(before, after).name();
    LogRecord.Update update = new LogRecord.Update(action, key, encode(before), encode(after));
    return log.append(
            cancellation,
            state ->
                Objects.equals(state.values().get(key).orElse(null), update.from())
                    ? Optional.of(update)
                    : Optional.empty())
        .isPresent();
  }

  private static @Nullable String encode(@Nullable Ref ref) {
    return ref == null ? null : ref.type() + " " + ref.hash();
  }

  private static Ref decode(String key, String value) {
    String[] parts = value.split(" ");
    return new Ref(
        key.substring(REF_KEYS.length()), Ref.Type.valueOf(parts[0]), new Hash(parts[1]));
  }

  @Override
  public Stream<RefChange> reflog() {
    return log.records()
        .filter(record -> record.update().key().startsWith(REF_KEYS))
        .map(LogVersionStore::toRefChange);
  }

  private static RefChange toRefChange(LogRecord record) {
    LogRecord.Update update = record.update();
    Ref from = update.from() == null ? null : decode(update.key(), update.from());
    Ref to = update.to() == null ? null : decode(update.key(), update.to());
    Ref either = Objects.requireNonNullElse(from, to);
    return new RefChange(
        record.number(),
        Micros.toInstant(record.time()),
        record.author(),
        update.action(),
        either.name(),
        either.type(),
        from == null ? null : from.hash(),
        to == null ? null : to.hash());
  }

  @Override
  public Commit commitOf(Hash hash) {
    return commits.read(hash);
  }

  @Override
  public Optional<Commit> findCommit(String hashPrefix) {
    if (!HASH_PREFIX.matcher(hashPrefix).matches()) {
      return Optional.empty();
    }
    List<Hash> found = commits.startingWith(hashPrefix.toLowerCase(Locale.ROOT));
    if (found.size() > 1) {
      throw SqlState.AMBIGUOUS_NAME.error(
          "Several commits start with %s: %s. Give more digits.", hashPrefix, found);
    }
    return found.stream().findAny().map(commits::read);
  }

  @Override
  public CatalogState stateOf(Commit commit) {
    return commits.stateOf(commit);
  }

  @Override
  public Optional<Commit> commit(
      String branch, Cancellation cancellation, Function<Commit, CommitDraft> change) {
    return Turns.take(
        List.of(log.identity(), branch),
        cancellation,
        () -> {
          for (int losses = 0; ; losses++) {
            Backoff.pause(losses);
            Ref ref = writable(branch);
            Commit head = commits.read(ref.hash());
            CommitDraft draft = change.apply(head);
            if (draft.merged() == null && stateOf(head).diff(draft.state()).isEmpty()) {
              return Optional.empty();
            }
            Commit next = commits.write(head, draft, author);
            String action = draft.merged() == null ? "commit" : "merge";
            if (swap(action, ref, ref.at(next.hash()), cancellation)) {
              return Optional.of(next);
            }
          }
        });
  }

  private Ref writable(String branch) {
    Ref ref = ref(branch);
    if (ref.type() != Ref.Type.BRANCH) {
      throw SqlState.READ_ONLY.error(
          "'%s' is a tag, which takes no commits. Create a branch from it.", branch);
    }
    return ref;
  }
}
