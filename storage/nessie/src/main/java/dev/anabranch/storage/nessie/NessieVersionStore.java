package dev.anabranch.storage.nessie;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.retry.CommitLoop;
import dev.anabranch.storage.retry.CommitOutcome;
import dev.anabranch.storage.version.BranchCommits;
import dev.anabranch.storage.version.BranchUpdate;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.RefChange;
import dev.anabranch.storage.version.Retention;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.VersionServer;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.projectnessie.model.Validation;

/** Keeps refs in a Nessie server. A commit's hash is Nessie's. */
final class NessieVersionStore implements VersionStore {
  private static final int HASH_DIGITS = 64;
  private static final Pattern HASH_PREFIX = Pattern.compile("[0-9a-fA-F]{8,64}");

  /** Nessie's rule for ref names. Its own pattern recurses for each character. */
  private static final Pattern REF_NAME = Pattern.compile("(?!.*\\.\\.)[A-Za-z][\\w./-]*(?<![./])");

  private final NessieServer server;
  private final VersionServer.Files files;
  private final String author;
  private final boolean readOnly;
  private final CommitLog log;
  private final States states;
  private final Publisher publisher;
  private final BranchCommits branches;

  NessieVersionStore(
      NessieServer server, VersionServer.Files files, String author, boolean readOnly) {
    this.server = server;
    this.files = files;
    this.author = author;
    this.readOnly = readOnly;
    History history = new History(this);
    Checkpoints checkpoints = new Checkpoints(files.commits());
    this.log = new CommitLog(server, files.commits(), checkpoints, files.warehouseId());
    this.states =
        new States(
            server, log, files.commits(), files.tables(), history, readOnly ? null : checkpoints);
    this.publisher = new Publisher(server, log, history);
    this.branches = new BranchCommits(this, server.address(), this::attempt);
  }

  private NessieVersionStore(NessieVersionStore shared, String author) {
    this.server = shared.server;
    this.files = shared.files;
    this.author = author;
    this.readOnly = shared.readOnly;
    this.log = shared.log;
    this.states = shared.states;
    this.publisher = shared.publisher;
    this.branches = new BranchCommits(this, server.address(), this::attempt);
  }

  VersionStore forAuthor(String author) {
    return new NessieVersionStore(this, author);
  }

  @Override
  public List<Ref> refs() {
    return server.refs().stream()
        .filter(ref -> !ref.name().startsWith(Publisher.SCRATCH_PREFIX))
        .sorted(Comparator.comparing(Ref::name))
        .toList();
  }

  @Override
  public Optional<Ref> findRef(String name) {
    return isRefName(name) ? server.findRef(name) : Optional.empty();
  }

  private static boolean isRefName(String name) {
    return REF_NAME.matcher(name).matches() && !Validation.isForbiddenReferenceName(name);
  }

  @Override
  public boolean createRef(Ref ref) {
    Ref.checkName(ref.name());
    if (ref.expires() != null) {
      throw unsupported("EXPIRES IN");
    }
    if (!isRefName(ref.name()) || ref.name().startsWith(Publisher.SCRATCH_PREFIX)) {
      throw SqlState.INVALID_NAME.error(
          "'%s' cannot name a branch or tag in Nessie. Start with a letter, go on with ASCII letters,"
              + " digits and . / _ -, and avoid HEAD, DETACHED, %s and what could be a hash.",
          ref.name(), Publisher.SCRATCH_PREFIX);
    }
    return changeRef(() -> server.create(ref));
  }

  @Override
  public boolean assignRef(Ref expected, Hash target) {
    return changeRef(() -> server.assign(expected, target));
  }

  @Override
  public boolean dropRef(Ref expected) {
    expected.requireDroppable();
    return changeRef(() -> server.drop(expected));
  }

  @Override
  public boolean protect(String branch, boolean on) {
    throw unsupported(on ? "PROTECT" : "UNPROTECT");
  }

  private static AnabranchException unsupported(String feature) {
    return SqlState.NOT_SUPPORTED.error(
        "%s is not supported on Nessie, whose refs hold nothing but a commit. Use the server's own access rules and clean-up.",
        feature);
  }

  /** Never retries: the caller decides what to do if the ref is not as expected. */
  private boolean changeRef(Supplier<Boolean> swap) {
    requireWritable();
    return CommitLoop.once(Cancellation.current(), swap);
  }

  private void requireWritable() {
    if (readOnly) {
      throw SqlState.READ_ONLY.error(
          "The Nessie server at %s is open with read_only=true. Connect without it to write.",
          server.address());
    }
  }

  @Override
  public boolean idsMayClash() {
    return true;
  }

  @Override
  public boolean keepsReflog() {
    return false;
  }

  @Override
  public Stream<RefChange> reflog() {
    throw SqlState.NOT_SUPPORTED.error(
        "Nessie keeps no reflog. SHOW LOG has each ref's history, and a commit's whole hash finds it"
            + " even after its branch is dropped.");
  }

  @Override
  public Commit commitOf(Hash hash) {
    Cancellation.current().check();
    return log.read(hash);
  }

  @Override
  public Optional<Commit> findCommit(String hashPrefix) {
    if (!HASH_PREFIX.matcher(hashPrefix).matches()) {
      return Optional.empty();
    }
    String digits = hashPrefix.toLowerCase(Locale.ROOT);
    if (digits.length() == HASH_DIGITS) {
      return log.find(new Hash(digits));
    }
    List<Hash> found = log.startingWith(digits, refs().stream().map(Ref::hash).toList());
    if (found.size() > 1) {
      throw SqlState.AMBIGUOUS_NAME.error(
          "Several commits start with %s: %s. Give more digits.", hashPrefix, found);
    }
    return found.stream().findAny().flatMap(log::find);
  }

  @Override
  public CatalogState stateOf(Commit commit) {
    return states.of(commit);
  }

  @Override
  public Horizon horizon() {
    return files.horizon();
  }

  @Override
  public Horizon latestHorizon() {
    return files.horizon();
  }

  /** Only the heads are certain: Nessie's own clean-up may have taken older commits' files. */
  @Override
  public Retention retention(Cancellation cancellation) {
    return new Retention(
        0,
        refs().stream()
            .map(Ref::hash)
            .distinct()
            .map(log::read)
            .sorted(Comparator.comparingLong(Commit::generation))
            .toList());
  }

  @Override
  public Retention expire(Duration retain, boolean dryRun, Cancellation cancellation) {
    throw SqlState.NOT_SUPPORTED.error(
        "VACUUM CATALOG cannot run on Nessie, whose other clients it could not keep from the files"
            + " that it deletes. Use Nessie's own garbage collector.");
  }

  @Override
  public Optional<Commit> commit(String branch, Cancellation cancellation, BranchUpdate update) {
    return branches.commit(branch, cancellation, update);
  }

  private CommitOutcome<Commit> attempt(
      Ref branch,
      Commit head,
      CommitDraft draft,
      Map<String, Hash> readRefs,
      Cancellation cancellation) {
    requireWritable();
    if (!readRefs.isEmpty()) {
      throw SqlState.NOT_SUPPORTED.error(
          "Nessie cannot make a commit to '%s' depend on another branch, so a serializable"
              + " transaction that writes cannot also read '%s'. Nothing was committed. Read a tag"
              + " or a commit there, or use snapshot isolation.",
          branch.name(), Collections.min(readRefs.keySet()));
    }
    files.beforeWrite().accept(cancellation);
    StateExport.Version origin = originOf(draft).map(this::version).orElse(null);
    Edits edits = StateExport.edits(server, files.tables(), version(head), origin, draft.state());
    Commit next = publisher.prepare(files.commits().write(head, draft, author), edits);
    return CommitLoop.publish(cancellation, () -> publisher.land(branch, next));
  }

  private Optional<Commit> originOf(CommitDraft draft) {
    Optional<Hash> beforeReverted =
        Optional.ofNullable(draft.reverted()).map(hash -> log.read(hash).parents().get(0));
    return Optional.ofNullable(draft.merged())
        .or(() -> Optional.ofNullable(draft.picked()).or(() -> beforeReverted).map(log::read));
  }

  private StateExport.Version version(Commit commit) {
    return new StateExport.Version(commit.hash(), stateOf(commit));
  }
}
