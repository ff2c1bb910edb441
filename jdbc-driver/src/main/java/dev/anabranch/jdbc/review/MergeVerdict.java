package dev.anabranch.jdbc.review;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.lineage.TableLineage.Pair;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.Ref;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a merge would land, and everything that would stop it. */
public record MergeVerdict(Outcome outcome, List<Obstacle> obstacles) {
  /** What would come of the merge. */
  public enum Outcome {
    LANDS,
    ALREADY_MERGED,
    REFUSED,
    /** The target is a tag or a commit. */
    NO_BRANCH
  }

  /**
   * A conflict, or a failing check.
   *
   * @param table the one whose rows may be in conflict
   */
  public record Obstacle(boolean conflict, String name, String message, @Nullable Subject table) {}

  /** Fails if the target has moved on from the commit that is being reviewed. */
  public static MergeVerdict of(WarehouseReader reader, String target, String from, String to) {
    Commit ours = reader.readable(from);
    Commit theirs = reader.readable(to);
    if (reader.versions.findRef(target).filter(ref -> ref.type() == Ref.Type.BRANCH).isEmpty()) {
      return new MergeVerdict(Outcome.NO_BRANCH, List.of());
    } else if (reader.history.mergeBases(ours, theirs).contains(theirs)) {
      return new MergeVerdict(Outcome.ALREADY_MERGED, List.of());
    }
    List<Pair> pairs =
        TableLineage.pairs(reader.versions.stateOf(ours), reader.versions.stateOf(theirs));
    return reader.query(
        rows -> read(rows, pairs),
        "MERGE BRANCH DRY RUN ? INTO ? AT COMMIT ?",
        theirs.hash().hex(),
        target,
        ours.hash().hex());
  }

  private static MergeVerdict read(ResultRows rows, List<Pair> pairs) {
    boolean lands = rows.next() && "SUCCESS".equals(rows.text(2));
    List<Obstacle> obstacles = new ArrayList<>();
    while (rows.next()) {
      String name = requireNonNullElse(rows.text(1), "");
      boolean conflict = "CONFLICT".equals(rows.text(2));
      if (!"SUCCESS".equals(rows.text(2))) {
        boolean first = obstacles.stream().noneMatch(other -> other.name.equals(name));
        obstacles.add(
            new Obstacle(
                conflict,
                name,
                requireNonNull(rows.text(0)),
                conflict && first ? tableOfTarget(name, pairs) : null));
      }
    }
    return new MergeVerdict(lands ? Outcome.LANDS : Outcome.REFUSED, obstacles);
  }

  /** A conflict has the name that the target knows its object by. */
  private static @Nullable Subject tableOfTarget(String name, List<Pair> pairs) {
    for (Pair pair : pairs) {
      if (pair.before() instanceof TableEntry table && table.displayName().equals(name)) {
        return Subject.of(table);
      }
    }
    return null;
  }
}
