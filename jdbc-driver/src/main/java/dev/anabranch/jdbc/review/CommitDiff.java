package dev.anabranch.jdbc.review;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.definition.DefinitionChange;
import dev.anabranch.database.definition.SchemaDiff;
import dev.anabranch.database.diff.CatalogDiff;
import dev.anabranch.database.diff.ChangedRows;
import dev.anabranch.database.merge.MergeBase;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.lineage.TableLineage.Pair;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The difference between two commits, or what the second did since they parted. */
public final class CommitDiff {
  /** A sort reads every changed row, where the first rows of a large load need one file. */
  private static final long MOST_SORTED = 1_000_000;

  /** A change of definition, with the lines of its two texts. */
  public record PartChange(
      String part, @Nullable String name, String change, List<LineDiff.Line> lines) {
    static PartChange of(DefinitionChange change) {
      return new PartChange(
          change.part(),
          change.name(),
          change.change(),
          LineDiff.of(change.before(), change.after()));
    }
  }

  /** One changed object. The counts are of a table's rows. */
  public record ObjectChange(
      Subject subject,
      String change,
      boolean rebuilt,
      List<PartChange> definition,
      long added,
      long removed,
      long modified) {}

  private final WarehouseReader reader;
  private final Commit from;
  private final Commit to;
  private final boolean sinceBase;

  public CommitDiff(WarehouseReader reader, String from, String to, boolean sinceBase) {
    this.reader = reader;
    this.from = reader.readable(from);
    this.to = reader.readable(to);
    this.sinceBase = sinceBase;
  }

  private <T> T read(BiFunction<CatalogState, MergeContext, T> work) {
    return reader.read(
        context ->
            sinceBase
                ? MergeBase.read(from, to, context, base -> work.apply(base, context))
                : work.apply(reader.versions.stateOf(from), context));
  }

  public List<ObjectChange> objects() {
    return read(
        (start, context) ->
            CatalogDiff.differences(start, reader.versions.stateOf(to), context).stream()
                .map(CommitDiff::describe)
                .toList());
  }

  private static ObjectChange describe(CatalogDiff.Difference difference) {
    CatalogEntry before = difference.pair().before();
    List<Long> counts = numbers(difference.counts());
    return new ObjectChange(
        Subject.of(difference.latest()),
        difference.change(),
        before != null && !before.identity().equals(difference.latest().identity()),
        difference.definition().stream()
            .filter(change -> !change.change().equals("rebuilt"))
            .map(PartChange::of)
            .toList(),
        counts.get(0),
        counts.get(1),
        counts.get(2));
  }

  private static List<Long> numbers(List<@Nullable Object> counts) {
    return counts.stream().map(count -> count instanceof Long rows ? rows : 0L).toList();
  }

  /**
   * The first changed rows of the table that has this {@link Subject#id}.
   *
   * @param only {@code added}, {@code removed} or {@code modified}; null for all
   */
  public Grid rows(String id, @Nullable String only, int limit) {
    return read(
        (start, context) -> {
          Pair pair =
              TableLineage.pairs(start, reader.versions.stateOf(to)).stream()
                  .filter(
                      one ->
                          SchemaDiff.latest(one) instanceof TableEntry table
                              && table.id().equals(id))
                  .findAny()
                  .orElseThrow(
                      () ->
                          SqlState.UNKNOWN_TABLE.error(
                              "No such table differs between these commits."));
          List<Long> counts = numbers(CatalogDiff.countRows(pair, context));
          ChangedRows changed = new ChangedRows(pair, context);
          ChangeGrid grid = new ChangeGrid(changed, limit, reader.settings.timeZone());
          changed.read(
              only,
              counts.stream().mapToLong(Long::longValue).sum() <= MOST_SORTED,
              limit + 1L,
              grid::add);
          return grid.build(counts.get(2) > 0, origins(pair));
        });
  }

  /** A dropped table's history is in the commit that it was dropped from. */
  private List<Grid.Origin> origins(Pair pair) {
    TableEntry table = (TableEntry) SchemaDiff.latest(pair);
    List<Commit> holders =
        pair.after() != null
            ? List.of(to)
            : sinceBase ? reader.history.mergeBases(from, to) : List.of(from);
    return holders.size() != 1
        ? List.of()
        : List.of(new Grid.Origin("", holders.get(0).hash().hex(), table.schema(), table.name()));
  }
}
