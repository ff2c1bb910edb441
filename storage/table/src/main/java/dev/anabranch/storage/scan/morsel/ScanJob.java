package dev.anabranch.storage.scan.morsel;

import dev.anabranch.storage.cache.ColumnCache;
import dev.anabranch.storage.scan.prune.RangeFilter;
import dev.anabranch.storage.source.ScanRequest;
import java.util.List;

/**
 * What all threads of one scan share.
 *
 * @param columnCount the two fields after this many are a row's file and position
 */
public record ScanJob(ScanRequest request, int columnCount, RangeFilter filter, ColumnCache cache) {
  /** The wanted fields that come from files. */
  List<Integer> storedFields() {
    return request.fields().stream().filter(field -> field < columnCount).toList();
  }
}
