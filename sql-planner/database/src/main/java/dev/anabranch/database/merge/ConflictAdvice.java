package dev.anabranch.database.merge;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.merge.CatalogMerge.Unresolved;
import dev.anabranch.database.merge.shape.Conflict.Kind;
import dev.anabranch.storage.metadata.RelationEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The part of a conflict's error message that says how to resolve it. Remedies that lose no data
 * come first, and each of the others says what it discards.
 */
record ConflictAdvice(Proposal proposal, String target, List<Unresolved> conflicts) {
  private static final int MAX_NAMED = 10;

  String text() {
    List<String> sentences = new ArrayList<>();
    if (first(Kind.FOREIGN_KEY).isPresent()) {
      return "No ON CONFLICT settles a foreign key. Add the parents, or delete the rows or drop the key, on either side; then try again.";
    }
    Optional<Unresolved> keyed = first(Kind.KEYED_ROWS).or(() -> first(Kind.LOST_UPDATE));
    keyed.or(() -> first(Kind.KEYLESS_ROWS)).map(this::showRows).ifPresent(sentences::add);
    if (first(Kind.BROKEN_VIEW).isPresent()) {
      sentences.add("Replace or drop a view that would break, and try again.");
    }
    if (first(Kind.LOST_UPDATE).isPresent()) {
      sentences.add(
          "ALTER TABLE ... ALTER COLUMN ... SET MERGE SUM on '%s' applies both sides' differences, and SET MERGE MAX or MIN chooses a value."
              .formatted(target));
    }
    if (keyed.isPresent()) {
      sentences.add(
          ("ON CONFLICT KEEP SOURCE or KEEP TARGET settles just those rows: the first discards the"
                  + " conflicting edits on '%s', and the second those of %s.")
              .formatted(target, source()));
    }
    sentences.add(overwrite() + drops() + ".");
    sentences.add(discard() + ".");
    return String.join(" ", sentences);
  }

  private Optional<Unresolved> first(Kind kind) {
    return conflicts.stream().filter(one -> one.conflict().kind() == kind).findFirst();
  }

  private String showRows(Unresolved conflict) {
    RelationEntry table = (RelationEntry) conflict.object().present().findFirst().orElseThrow();
    String name =
        literal(Parser.quoteIfNeeded(table.schema()) + "." + Parser.quoteIfNeeded(table.name()));
    if (proposal instanceof Proposal.Replay replay) {
      String hash = replay.commit().hash().abbreviated();
      return "SELECT * FROM TABLE(table_diff(%s, '%s~1', '%s')) shows what the commit changed, to %s it by hand."
          .formatted(name, hash, hash, replay.revert() ? "undo" : "repeat");
    }
    return "SELECT * FROM TABLE(merge_conflicts(%s, %s, %s)) shows the rows."
        .formatted(name, literal(((Proposal.Merge) proposal).name()), literal(target));
  }

  private String source() {
    if (proposal instanceof Proposal.Replay replay) {
      return replay.revert() ? "the revert" : "the commit";
    }
    return literal(((Proposal.Merge) proposal).name());
  }

  private String overwrite() {
    if (!(proposal instanceof Proposal.Replay replay)) {
      return "ON CONFLICT OVERWRITE takes each object in conflict whole from %s, which discards every change made to it on '%s' alone, in conflict or not"
          .formatted(source(), target);
    }
    return (replay.revert()
            ? "ON CONFLICT OVERWRITE puts each object in conflict back whole as it was before the commit, which discards every later change to it on '%s', good rows too"
            : "ON CONFLICT OVERWRITE takes each object in conflict whole as the commit left it, earlier changes included, which discards every change made to it on '%s' alone")
        .formatted(target);
  }

  /** Names the objects that {@code OVERWRITE} would drop, because the source lacks them. */
  private String drops() {
    List<String> names =
        conflicts.stream()
            .filter(one -> one.object().ours() != null && one.object().theirs() == null)
            .map(Unresolved::name)
            .distinct()
            .toList();
    return names.isEmpty()
        ? ""
        : names.stream()
            .limit(MAX_NAMED)
            .collect(joining(", ", "; it drops ", names.size() > MAX_NAMED ? " and more" : ""));
  }

  private String discard() {
    return "ON CONFLICT DISCARD leaves each as it is on '%s', which discards every change to it from %s%s"
        .formatted(
            target,
            source(),
            proposal instanceof Proposal.Merge ? "; merging again will not bring those back" : "");
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
