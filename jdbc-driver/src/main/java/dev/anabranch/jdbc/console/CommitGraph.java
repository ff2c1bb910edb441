package dev.anabranch.jdbc.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.anabranch.jdbc.review.WarehouseReader;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.version.Horizon;
import dev.anabranch.storage.version.Ref;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Pages through the commit graph, newest first. A page's cost does not depend on the length of the
 * history.
 */
final class CommitGraph {
  static final int PAGE = 200;
  private static final int REMEMBERED_PAGES = 1000;

  record RefView(
      String name, String type, String hash, boolean isProtected, @Nullable Long expires) {}

  record Overview(String location, String start, List<RefView> refs) {}

  record CommitView(
      String hash,
      List<String> parents,
      String author,
      long time,
      String message,
      boolean checksSkipped,
      boolean vacuumed) {}

  record CommitDetails(CommitView commit, boolean parentVacuumed) {}

  /** {@code next} is the token for the following page, or null at the end. */
  record Page(List<CommitView> commits, @Nullable String next) {}

  private final WarehouseReader reader;

  /**
   * By page token, the commits at which a walk resumes. They stay on the server, since there may be
   * too many for a URL.
   */
  private final Cache<String, List<Commit>> frontiers =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(REMEMBERED_PAGES).build();

  CommitGraph(WarehouseReader reader) {
    this.reader = reader;
  }

  Overview overview() {
    return new Overview(
        reader.settings.location(),
        reader.settings.text(Property.BRANCH),
        reader.versions.refs().stream()
            .map(
                ref ->
                    new RefView(
                        ref.name(),
                        ref.type().noun(),
                        ref.hash().hex(),
                        ref.isProtected(),
                        ref.expires() == null ? null : ref.expires().toEpochMilli()))
            .toList());
  }

  CommitDetails commit(String ref) {
    Commit commit = reader.history.resolve(ref);
    Horizon horizon = reader.versions.horizon();
    return new CommitDetails(
        view(commit, horizon),
        commit.parents().stream()
            .limit(1)
            .map(reader.versions::commitOf)
            .anyMatch(parent -> !horizon.retains(parent)));
  }

  /**
   * A page of the ancestors of one ref, or of all refs. A commit's time is after its parents', so
   * ordering by time lists children first.
   */
  Page page(Optional<String> ref, Optional<String> after) {
    TreeSet<Commit> frontier =
        new TreeSet<>(Comparator.comparing(Commit::time).thenComparing(c -> c.hash().hex()));
    frontier.addAll(after.map(this::resume).orElseGet(() -> heads(ref)));
    Horizon horizon = reader.versions.horizon();
    List<CommitView> commits = new ArrayList<>();
    while (commits.size() < PAGE && !frontier.isEmpty()) {
      Commit commit = frontier.pollLast();
      commits.add(view(commit, horizon));
      commit.shownParents().forEach(parent -> frontier.add(reader.versions.commitOf(parent)));
    }
    if (frontier.isEmpty()) {
      return new Page(commits, null);
    }
    String next = UUID.randomUUID().toString();
    frontiers.put(next, List.copyOf(frontier));
    return new Page(commits, next);
  }

  private List<Commit> heads(Optional<String> ref) {
    return ref.isPresent()
        ? List.of(reader.history.resolve(ref.get()))
        : reader.versions.refs().stream().map(Ref::hash).map(reader.versions::commitOf).toList();
  }

  private List<Commit> resume(String token) {
    List<Commit> frontier = frontiers.asMap().remove(token);
    if (frontier == null) {
      throw SqlState.UNKNOWN_OBJECT.error("The console has lost its place. Reload the page.");
    }
    return frontier;
  }

  private static CommitView view(Commit commit, Horizon horizon) {
    return new CommitView(
        commit.hash().hex(),
        commit.shownParents().stream().map(Hash::hex).toList(),
        commit.author(),
        commit.time().toEpochMilli(),
        commit.message(),
        commit.checksSkipped(),
        !horizon.retains(commit));
  }
}
