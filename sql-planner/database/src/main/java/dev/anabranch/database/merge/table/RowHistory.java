package dev.anabranch.database.merge.table;

import dev.anabranch.database.range.TableRange;
import dev.anabranch.storage.iceberg.VersionedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the merge of a table with no key needs from the two sides' commits, because the rows alone
 * do not show it.
 *
 * @param repeats the commits that both sides applied, or both undid, where that adds rows
 * @param mayShareRows whether equal rows that both sides gained may be the very same ones, brought
 *     back from one earlier state. Their places cannot tell, since flushes move rows.
 */
public record RowHistory(Side ours, Side theirs, List<Repeat> repeats, boolean mayShareRows) {
  public static final RowHistory NONE = new RowHistory(Side.NONE, Side.NONE, List.of(), false);

  boolean hasOverwrites() {
    return !ours.overwritten().isEmpty() || !theirs.overwritten().isEmpty();
  }

  /**
   * What one side's commits did.
   *
   * @param removals what each commit wrote that may have removed rows; empty if that is not known
   */
  public record Side(
      List<TableRange> overwritten,
      @Nullable Earlier earlier,
      Upserts upserts,
      Supplier<Optional<List<WriteSet>>> removals) {
    static final Side NONE = new Side(List.of(), null, Upserts.NONE, Optional::empty);

    public Side overwritingAll() {
      return new Side(List.of(TableRange.WHOLE_TABLE), null, upserts, Optional::empty);
    }

    /** For a copy of the table whose fields have other ids, and whose files no commit names. */
    public Side renumbered(Map<Integer, Integer> ids) {
      List<TableRange> ranges = new ArrayList<>(overwritten);
      if (earlier != null) {
        ranges.addAll(earlier.overwritten());
      }
      ranges.replaceAll(range -> range.renumbered(ids));
      Set<List<Integer>> keys =
          upserts.keys().stream()
              .map(key -> key.stream().filter(ids::containsKey).map(ids::get).toList())
              .collect(Collectors.toSet());
      return new Side(
          ranges, null, new Upserts(keys, Optional::empty, upserts.alone()), Optional::empty);
    }
  }

  /**
   * The overwrites that a side made before it merged the base in. Such a range is ignored if that
   * merge left it as the base has it. Otherwise it would conflict with every later write to it on
   * the other side.
   *
   * @param merged the table after that merge
   */
  public record Earlier(List<TableRange> overwritten, Supplier<VersionedTable> merged) {}

  /**
   * What a side's {@code MERGE INTO} statements did.
   *
   * @param keys the ids of the columns that each matched on
   * @param writes empty if they have been vacuumed
   * @param alone whether nothing else on that side can have added a row
   */
  public record Upserts(
      Set<List<Integer>> keys, Supplier<Optional<WriteSet>> writes, boolean alone) {
    static final Upserts NONE = new Upserts(Set.of(), Optional::empty, false);
  }

  /**
   * A commit whose rows would arrive twice.
   *
   * @param writes null if it was undone, or its rows have been vacuumed
   */
  public record Repeat(String commit, @Nullable WriteSet writes) {}
}
