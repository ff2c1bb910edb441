package dev.anabranch.jdbc.review;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.anabranch.jdbc.review.CommitDiff.ObjectChange;
import dev.anabranch.jdbc.review.MergeVerdict.Obstacle;
import dev.anabranch.jdbc.review.MergeVerdict.Outcome;
import dev.anabranch.storage.commit.Hash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The review of a merge as one document. What matters most comes first, and it says what it had no
 * room for.
 */
public final class ReviewReport {
  /** GitHub takes a comment of 65,536 characters. */
  private static final int LONGEST = 60_000;

  private static final int MOST_OBSTACLES = 15;
  private static final int MOST_LISTED = 50;
  private static final int MOST_ROWS = 10;
  private static final int MOST_DEFINITION_LINES = 60;
  private static final int LONGEST_LINE = 300;
  private static final int LONGEST_MESSAGE = 600;

  private static final Map<String, String> SIGNS = Map.of("from", "-", "to", "+");
  private static final String GAP = "  …";

  private final WarehouseReader reader;
  private final String from;
  private final String to;
  private final Markup markup;
  private final GridPrinter grids;
  private final RefDistance distance;
  private final MergeVerdict verdict;
  private final CommitDiff diff;

  public ReviewReport(WarehouseReader reader, String from, String to, Markup markup) {
    this.reader = reader;
    this.from = from;
    this.to = to;
    this.markup = markup;
    this.grids = new GridPrinter(markup);
    this.distance = RefDistance.of(reader, from, to);
    this.verdict = MergeVerdict.of(reader, from, distance.from(), distance.to());
    this.diff = new CommitDiff(reader, distance.from(), distance.to(), /* sinceBase= */ true);
  }

  public boolean lands() {
    return verdict.outcome() == Outcome.LANDS || verdict.outcome() == Outcome.ALREADY_MERGED;
  }

  public String text() {
    List<ObjectChange> changes = diff.objects();
    StringBuilder text = new StringBuilder(paragraphs(markup.heading(1, headline()), facts()));
    append(text, verdict.obstacles(), MOST_OBSTACLES, LONGEST / 2, this::obstacle, "more obstacle");
    text.append(
        paragraphs(markup.heading(1, "What " + grids.name(to) + " changed"), summary(changes)));
    append(text, changes, Integer.MAX_VALUE, LONGEST, this::details, "more object");
    return text.toString().stripTrailing() + "\n";
  }

  /** Stops at the first section that does not fit, so that no table is read in vain after it. */
  private static <T> void append(
      StringBuilder text,
      List<T> items,
      int most,
      int longest,
      Function<T, String> section,
      String noun) {
    for (int i = 0; i < items.size(); i++) {
      String next = i < most ? section.apply(items.get(i)) : null;
      if (next == null || text.length() + next.length() > longest) {
        text.append(
            paragraphs(
                "There is no room for the details of "
                    + counted(items.size() - i, noun)
                    + ". The console shows them."));
        return;
      }
      text.append(next);
    }
  }

  private String headline() {
    String sentence =
        switch (verdict.outcome()) {
          case LANDS -> "%s merges into %s with no conflict, and no check fails";
          case ALREADY_MERGED -> "%s has nothing that %s lacks";
          case REFUSED -> "%s cannot be merged into %s";
          case NO_BRANCH -> "%s cannot be merged into %s, which is no branch";
        };
    long conflicts = verdict.obstacles().stream().filter(Obstacle::conflict).count();
    long checks = verdict.obstacles().size() - conflicts;
    List<String> reasons = new ArrayList<>();
    if (conflicts > 0) {
      reasons.add(counted(conflicts, "conflict"));
    }
    if (checks > 0) {
      reasons.add(counted(checks, "failing check"));
    }
    return sentence.formatted(grids.name(to), grids.name(from))
        + (reasons.isEmpty() ? "" : ": " + String.join(", ", reasons));
  }

  private String facts() {
    return String.format(
        Locale.ROOT,
        "%s at %s is %s ahead of %s at %s, and %,d behind. They parted at %s.",
        grids.name(to),
        hash(distance.to()),
        counted(distance.ahead(), "commit"),
        grids.name(from),
        hash(distance.from()),
        distance.behind(),
        distance.bases().stream().limit(MOST_ROWS).map(this::hash).collect(joining(" and ")));
  }

  private String hash(String hex) {
    return markup.quoted(new Hash(hex).abbreviated());
  }

  private String obstacle(Obstacle obstacle) {
    String start =
        paragraphs(
            markup.heading(
                2,
                (obstacle.conflict() ? "Conflict in " : "Failing check ")
                    + grids.name(obstacle.name())),
            markup.quoted(CellText.cut(obstacle.message(), 0, LONGEST_MESSAGE)));
    Subject table = obstacle.table();
    if (table == null) {
      return start;
    }
    Grid grid =
        ConflictGrid.of(
            reader,
            distance.from(),
            distance.to(),
            requireNonNull(table.schema()),
            table.name(),
            MOST_ROWS);
    return grid.rows().isEmpty()
        ? start
        : start
            + paragraphs(
                grids.markedColumns("In conflict (⚠):", grid),
                grids.table(grid, Map.of("source", grids.name(to), "target", grids.name(from))),
                grid.more() ? "More rows are in conflict." : "");
  }

  private String summary(List<ObjectChange> changes) {
    if (changes.isEmpty()) {
      return "No row and no definition.";
    }
    List<List<String>> rows =
        changes.stream()
            .limit(MOST_LISTED)
            .map(
                change ->
                    List.of(
                        title(change),
                        change.change() + (change.rebuilt() ? ", rebuilt" : ""),
                        number(change.added()),
                        number(change.modified()),
                        number(change.removed())))
            .toList();
    return markup.table(
            List.of("Object", "Change", "Rows added", "Rows modified", "Rows removed"), rows)
        + (changes.size() > MOST_LISTED
            ? "\n\nAnd " + counted(changes.size() - MOST_LISTED, "more object") + "."
            : "");
  }

  private String title(ObjectChange change) {
    Subject subject = change.subject();
    return (subject.kind().matches("[a-z]+") ? subject.kind() : grids.name(subject.kind()))
        + " "
        + grids.name(subject.displayName());
  }

  private String details(ObjectChange change) {
    return paragraphs(markup.heading(2, title(change)), definition(change.definition()))
        + rows(change);
  }

  private String definition(List<CommitDiff.PartChange> changes) {
    List<String> lines = new ArrayList<>();
    for (CommitDiff.PartChange change : changes) {
      lines.add(
          "  "
              + CellText.cut(
                  change.part() + (change.name() == null ? "" : " " + change.name()),
                  0,
                  LONGEST_LINE)
              + ": "
              + change.change());
      lines.addAll(differingLines(change.lines()));
    }
    int hidden = lines.size() - MOST_DEFINITION_LINES;
    return lines.isEmpty()
        ? ""
        : markup.block(lines.stream().limit(MOST_DEFINITION_LINES).toList())
            + (hidden > 0
                ? "\n\nNot shown: " + counted(hidden, "more line") + " of the definition."
                : "");
  }

  /** Keeps one line of context, so that a change deep in a long query is seen. */
  private static List<String> differingLines(List<LineDiff.Line> lines) {
    IntPredicate differs = i -> i >= 0 && i < lines.size() && !lines.get(i).side().isEmpty();
    List<String> shown = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      LineDiff.Line line = lines.get(i);
      if (differs.test(i) || differs.test(i - 1) || differs.test(i + 1)) {
        int partner = line.side().equals("from") ? i + 1 : i - 1;
        List<@Nullable String> both =
            Arrays.asList(
                line.text(),
                differs.test(i)
                        && differs.test(partner)
                        && !lines.get(partner).side().equals(line.side())
                    ? lines.get(partner).text()
                    : null);
        shown.add(
            SIGNS.getOrDefault(line.side(), " ")
                + " "
                + requireNonNull(CellText.together(both, LONGEST_LINE).get(0)).replace("\t", "  "));
      } else if (shown.isEmpty() || !shown.get(shown.size() - 1).equals(GAP)) {
        shown.add(GAP);
      }
    }
    return shown;
  }

  /**
   * Where not all rows fit, each kind of change gets its share, so that one deletion is not lost
   * among many inserts.
   */
  private String rows(ObjectChange change) {
    long total = change.added() + change.removed() + change.modified();
    if (total <= 2 * MOST_ROWS) {
      return total == 0
          ? ""
          : rows(diff.rows(change.subject().id(), null, 2 * MOST_ROWS), "", true);
    }
    StringBuilder text = new StringBuilder();
    if (change.modified() == 0 && change.added() > 0 && change.removed() > 0) {
      // With no key, only rows of both kinds together show what changed in them.
      Grid mixed = diff.rows(change.subject().id(), null, MOST_ROWS);
      text.append(
          mixed.columns().stream().anyMatch(Grid.Column::marked) ? rows(mixed, "", true) : "");
    }
    for (var kind :
        List.of(
            Map.entry("modified", change.modified()),
            Map.entry("removed", change.removed()),
            Map.entry("added", change.added()))) {
      if (kind.getValue() > 0) {
        String caption =
            counted(kind.getValue(), kind.getKey() + " row")
                + (kind.getValue() > MOST_ROWS ? ", of which the first " + MOST_ROWS + ":" : ":");
        text.append(
            rows(
                diff.rows(change.subject().id(), kind.getKey(), MOST_ROWS),
                caption,
                text.isEmpty()));
      }
    }
    return text.toString();
  }

  private String rows(Grid grid, String caption, boolean namesColumns) {
    boolean keyed = grid.columns().stream().anyMatch(column -> column.modified() > 0);
    return paragraphs(
        namesColumns
            ? grids.markedColumns(
                keyed ? "Changed columns:" : "No key pairs the rows. Similar ones differ in:", grid)
            : "",
        caption,
        grids.table(grid, SIGNS));
  }

  private static String paragraphs(String... parts) {
    return Stream.of(parts)
        .filter(part -> !part.isEmpty())
        .map(part -> part + "\n\n")
        .collect(joining());
  }

  private static String number(long count) {
    return count == 0 ? "" : String.format(Locale.ROOT, "%,d", count);
  }

  static String counted(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
