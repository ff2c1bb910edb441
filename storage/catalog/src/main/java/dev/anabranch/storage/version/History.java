package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds commits by name, time and ancestry. Each walk reads only as far back as it must. */
public final class History {
  public static final Comparator<Commit> BY_GENERATION =
      Comparator.comparingLong(Commit::generation).thenComparing(commit -> commit.hash().hex());

  private static final Pattern ANCESTOR = Pattern.compile("(.+)~([0-9]{0,9})");
  private static final Pattern HASH_START = Pattern.compile("[0-9a-fA-F]{6,}");
  private static final int LEFT = 1;
  private static final int RIGHT = 2;
  private static final int BOTH = LEFT | RIGHT;
  private static final int BELOW_BASE = 4;

  private final VersionStore versions;

  /**
   * How two histories differ.
   *
   * @param bases the merge bases (lowest common ancestors), newest first
   * @param leftOnly the commits that are reachable only from the left side, newest first
   */
  public record Divergence(List<Commit> bases, List<Commit> leftOnly, List<Commit> rightOnly) {}

  public History(VersionStore versions) {
    this.versions = versions;
  }

  /** The commit that a ref or a hash names, perhaps followed by {@code ~n}. A ref wins. */
  public Commit resolve(String name) {
    return asAncestor(name, this::resolve)
        .or(() -> versions.findRef(name).map(ref -> versions.commitOf(ref.hash())))
        .orElseGet(() -> asHash(name));
  }

  /** For a name such as {@code main~2}, resolves the first part and goes back that many commits. */
  public Optional<Commit> asAncestor(String name, Function<String, Commit> resolver) {
    Matcher parts = ANCESTOR.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int steps = parts.group(2).isEmpty() ? 1 : Integer.parseInt(parts.group(2));
    return Optional.of(ancestor(resolver.apply(parts.group(1)), steps, name));
  }

  /** Resolves a name as a hash. Call it once the name is known not to be a ref. */
  public Commit asHash(String name) {
    return versions.findCommit(name).orElseThrow(() -> unknown(name));
  }

  private AnabranchException unknown(String name) {
    return HASH_START.matcher(name).matches()
        ? SqlState.UNKNOWN_OBJECT.error(
            "There is no commit, branch or tag '%s'. A hash needs 8 or more digits; SHOW LOG lists them.",
            name)
        : versions.unknownRef(name);
  }

  /** The commit {@code steps} first parents back. {@code name} is for the error message. */
  private Commit ancestor(Commit head, int steps, String name) {
    return back(head, steps)
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_OBJECT.error(
                    "'%s' goes back past the first commit. SHOW LOG lists the history.", name));
  }

  private Optional<Commit> back(Commit head, long steps) {
    Commit commit = head;
    for (long left = steps; left > 0; ) {
      long most = left;
      Optional<Commit.Skip> skip =
          commit.skips().stream().filter(one -> one.steps() <= most).findFirst();
      if (skip.isEmpty()) {
        return Optional.empty();
      }
      commit = versions.commitOf(skip.get().target());
      left -= skip.get().steps();
    }
    return Optional.of(commit);
  }

  /** The newest commit by first parents that is no later than {@code time}. */
  public Commit asOf(Commit head, Instant time, String name) {
    return asOf(head, time)
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_OBJECT.error(
                    "'%s' has no commit as old as %s. SHOW LOG lists the history.", name, time));
  }

  public Optional<Commit> asOf(Commit head, Instant time) {
    Commit commit = head;
    while (commit.time().isAfter(time)) {
      if (commit.parents().isEmpty()) {
        return Optional.empty();
      }
      // Times rise along a history, so whatever lies before a commit that is too late is skipped.
      Commit next = commit;
      for (Commit.Skip skip : commit.skips()) {
        next = versions.commitOf(skip.target());
        if (next.time().isAfter(time)) {
          break;
        }
      }
      commit = next;
    }
    return Optional.of(commit);
  }

  /** The commit, its first parent, and so on, each read when it is needed. */
  public Stream<Commit> firstParents(Commit head) {
    return Stream.iterate(
            Optional.of(head),
            Optional::isPresent,
            commit -> commit.get().parents().stream().findFirst().map(versions::commitOf))
        .map(Optional::get);
  }

  /** The commit and its ancestors, but for squashed ones, newest first, read as needed. */
  public Stream<Commit> log(Commit head) {
    TreeSet<Commit> frontier =
        new TreeSet<>(Comparator.comparing(Commit::time).thenComparing(c -> c.hash().hex()));
    return Stream.iterate(
            Optional.of(head),
            Optional::isPresent,
            commit -> {
              commit
                  .get()
                  .shownParents()
                  .forEach(parent -> frontier.add(versions.commitOf(parent)));
              return Optional.ofNullable(frontier.pollLast());
            })
        .map(Optional::get);
  }

  /** The bases that {@link #diverge} finds, without reading the commits that only one side has. */
  public List<Commit> mergeBases(Commit left, Commit right) {
    return paint(List.of(left), List.of(right), true).bases();
  }

  /**
   * Finds the merge bases, and the commits that only one side has, by painting ancestors as {@code
   * git merge-base} does.
   *
   * <pre>
   *  A---B---C---D   left
   *       \
   *        E---F     right
   * </pre>
   *
   * <p>Commits are visited by descending generation, so children come before parents, and each
   * passes its paint to its parents. D and C get LEFT, F and E get RIGHT, and B is the first to get
   * both: a merge base. Its ancestors are also painted BELOW_BASE, which rules A out. The walk
   * stops when only such commits remain. After a criss-cross merge there are several bases.
   */
  public Divergence diverge(List<Commit> left, List<Commit> right) {
    return paint(left, right, false);
  }

  private Divergence paint(List<Commit> left, List<Commit> right, boolean skipping) {
    TreeMap<Commit, Integer> frontier = new TreeMap<>(BY_GENERATION);
    left.forEach(commit -> frontier.merge(commit, LEFT, (a, b) -> a | b));
    right.forEach(commit -> frontier.merge(commit, RIGHT, (a, b) -> a | b));
    Divergence found = new Divergence(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    while (frontier.values().stream().anyMatch(paint -> paint < BELOW_BASE)) {
      Map.Entry<Commit, Integer> next = frontier.pollLastEntry();
      int paint = next.getValue();
      if (paint == BOTH) {
        found.bases().add(next.getKey());
        paint |= BELOW_BASE;
      } else if (paint < BOTH && !next.getKey().parents().isEmpty()) {
        // Another warehouse's first commit changes nothing.
        (paint == LEFT ? found.leftOnly() : found.rightOnly()).add(next.getKey());
      }
      Optional<Hash> skip =
          skipping ? safeSkip(next.getKey(), frontier.keySet()) : Optional.empty();
      for (Hash parent : skip.map(List::of).orElse(next.getKey().parents())) {
        frontier.merge(versions.commitOf(parent), paint, (a, b) -> a | b);
      }
    }
    return found;
  }

  /**
   * The farthest pointer that passes over no merge, and no commit that one of the others reaches.
   */
  private Optional<Hash> safeSkip(Commit commit, Set<Commit> others) {
    for (Commit.Skip skip : commit.skips()) {
      long generation = commit.generation() - skip.steps();
      if (skip.steps() > 1
          && skip.steps() <= commit.linearSteps()
          && others.stream().allMatch(other -> passesBy(other, skip.target(), generation))) {
        return Optional.of(skip.target());
      }
    }
    return Optional.empty();
  }

  /**
   * Whether the commit's history is sure not to join a single line above {@code target}, which has
   * this generation. If its own line did join, it would go on to the target.
   */
  private boolean passesBy(Commit commit, Hash target, long generation) {
    long steps = commit.generation() - generation;
    return steps <= 0
        || (steps <= commit.linearSteps()
            && !back(commit, steps).orElseThrow().hash().equals(target));
  }
}
