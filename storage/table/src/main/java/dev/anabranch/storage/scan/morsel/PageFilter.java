package dev.anabranch.storage.scan.morsel;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.parquet.PageIndexes;
import dev.anabranch.storage.parquet.PageLocations;
import dev.anabranch.storage.parquet.Projection;
import dev.anabranch.storage.parquet.RowGroup;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.scan.prune.ValueRange;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Narrows a row group to the pages whose bounds let them match a filter. */
final class PageFilter {
  /** One column's pages and their bounds. */
  private static final class Pages {
    final PageLocations locations;
    final List<ValueRange> ranges = new ArrayList<>();

    Pages(PageLocations locations, List<RowGroup.Summary> summaries, DataType type) {
      this.locations = locations;
      for (int page = 0; page < summaries.size(); page++) {
        int rows = locations.firstRow(page + 1) - locations.firstRow(page);
        ranges.add(ValueRange.of(summaries.get(page), rows, type));
      }
    }
  }

  private PageFilter() {}

  /**
   * The positions in the file that may match; null if that is all of the group's.
   *
   * @param columns those of the filter's fields that the file may hold
   */
  static @Nullable RoaringBitmap matching(
      RangeFilter filter, RowGroup group, Map<Integer, Projection> columns, PageIndexes indexes) {
    Map<Integer, Pages> paged = new HashMap<>();
    Map<Integer, ValueRange> ranges = new HashMap<>();
    columns.forEach(
        (field, column) -> {
          List<RowGroup.Summary> summaries = indexes.summaries(group, column);
          if (summaries.size() > 1) {
            paged.put(
                field,
                new Pages(
                    requireNonNull(indexes.locations(group, column)), summaries, column.type()));
          } else {
            ranges.put(field, ValueRange.of(group, column));
          }
        });
    RoaringBitmap kept = new RoaringBitmap();
    // Columns break their pages at different rows, so each step ends at the nearest break.
    for (int from = 0, to; from < group.rows(); from = to) {
      to = group.rows();
      for (Map.Entry<Integer, Pages> column : paged.entrySet()) {
        Pages pages = column.getValue();
        int page = pages.locations.pageOf(from);
        ranges.put(column.getKey(), pages.ranges.get(page));
        to = Math.min(to, pages.locations.firstRow(page + 1));
      }
      if (filter.mayMatch(field -> ranges.getOrDefault(field, ValueRange.UNKNOWN))) {
        kept.add(group.firstRow() + from, group.firstRow() + to);
      }
    }
    return kept.getCardinality() == group.rows() ? null : kept;
  }
}
