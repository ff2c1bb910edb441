package dev.anabranch.engine.scan;

import java.util.ArrayList;
import java.util.List;

/** Orders a scan's filters by what they have dropped so far, and at what cost. */
final class FilterOrder {
  private FilterOrder() {}

  /** The best first. One that can fail stays behind all that were written before it: its guards. */
  static List<ScanFilter> of(List<ScanFilter> asWritten) {
    List<ScanFilter> left = new ArrayList<>(asWritten);
    List<ScanFilter> ordered = new ArrayList<>();
    while (!left.isEmpty()) {
      int best = 0;
      for (int i = 1; i < left.size(); i++) {
        if (left.get(i).isMovable() && left.get(i).costPerDrop() < left.get(best).costPerDrop()) {
          best = i;
        }
      }
      ordered.add(left.remove(best));
    }
    ordered.forEach(ScanFilter::age);
    return ordered;
  }
}
