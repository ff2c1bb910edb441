package dev.anabranch.storage.commit;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.anabranch.storage.type.Micros;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An immutable version of the whole catalog, with its parents, author and message.
 *
 * @param began the newest log number that its writer had seen when it began. Vacuums go by it. It
 *     means something in one warehouse only, so it is stored beside the hashed content.
 */
public record Commit(Hash hash, Content content, long began) {
  /**
   * The {@code began} of a commit that another warehouse made. No horizon covers it, so it is
   * retained only while the horizon lists it.
   */
  public static final long RECEIVED = -2;

  /** A pointer to the ancestor that is {@code steps} first parents back. */
  public record Skip(Hash target, long steps) {}

  /**
   * The JSON whose hash names the commit.
   *
   * @param generation one more than the highest generation among the parents
   * @param began only in a commit of format 1
   * @param time microseconds since 1970, later than every parent's
   */
  record Content(
      List<Hash> parents,
      long generation,
      @Nullable Ancestry ancestry,
      @Nullable Long began,
      String author,
      long time,
      String message,
      Hash tree,
      @Nullable Overlay overlay,
      List<TableChange> changes,
      @Nullable Hash picked,
      @Nullable Hash reverted,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean checksSkipped,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean squash) {}

  /**
   * A commit that another program made in Nessie. It has no stored tree: the version store derives
   * its state.
   */
  public static Commit foreign(
      Hash hash, List<Commit> parents, String author, Instant time, String message) {
    return new Commit(
        hash,
        new Content(
            parents.stream().map(Commit::hash).toList(),
            parents.stream().mapToLong(parent -> parent.generation() + 1).max().orElse(0),
            null,
            null,
            author,
            Micros.of(time),
            message,
            hash,
            null,
            List.of(),
            null,
            null,
            false,
            false),
        0);
  }

  /** This commit with the hash and the time that Nessie assigned to it. */
  public Commit publishedAs(Hash name, Instant time) {
    return new Commit(
        name,
        new Content(
            parents(),
            generation(),
            content.ancestry(),
            content.began(),
            author(),
            Micros.of(time),
            message(),
            content.tree(),
            content.overlay(),
            changes(),
            content.picked(),
            content.reverted(),
            checksSkipped(),
            content.squash()),
        began);
  }

  /** None for the first commit; for a merge, the target's head and then the source's. */
  public List<Hash> parents() {
    return content.parents();
  }

  /**
   * The parents that a log shows. A squash hides its source, which only merges go on knowing, so
   * that they bring nothing twice.
   */
  public List<Hash> shownParents() {
    return content.squash() ? parents().subList(0, 1) : parents();
  }

  /** The generation number, as in Git's commit graph: greater than that of every ancestor. */
  public long generation() {
    return content.generation();
  }

  Ancestry ancestry() {
    return Objects.requireNonNullElse(content.ancestry(), Ancestry.NONE);
  }

  /** Pointers back along first parents, the farthest first and the first parent itself last. */
  public List<Skip> skips() {
    List<Skip> skips = new ArrayList<>(ancestry().pointers());
    parents().stream().limit(1).forEach(parent -> skips.add(new Skip(parent, 1)));
    return skips;
  }

  /**
   * Some ancestors by first parents, the farthest first, since which the entries under these keys
   * have never changed.
   */
  public List<Hash> skipsPast(Collection<String> keys) {
    return ancestry().pointersPast(keys);
  }

  /** For how many steps back its history is known to be a single line, with no merge. */
  public long linearSteps() {
    return ancestry().linear();
  }

  public String author() {
    return content.author();
  }

  public Instant time() {
    return Micros.toInstant(content.time());
  }

  public String message() {
    return content.message();
  }

  /** What it did to tables, compared with its first parent. */
  public List<TableChange> changes() {
    return content.changes();
  }

  /** The commit that this one is a cherry-pick of. */
  public Optional<Hash> picked() {
    return Optional.ofNullable(content.picked());
  }

  /** The commit that this one undoes. */
  public Optional<Hash> reverted() {
    return Optional.ofNullable(content.reverted());
  }

  public boolean checksSkipped() {
    return content.checksSkipped();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Commit commit && hash.equals(commit.hash);
  }

  @Override
  public int hashCode() {
    return hash.hashCode();
  }
}
