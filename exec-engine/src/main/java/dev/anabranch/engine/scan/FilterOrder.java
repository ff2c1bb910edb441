package dev.anabranch.engine.scan;

import java.util.ArrayList;
import java.util.List;

/** Adaptive filter ordering: sorts a scan's filters by their observed selectivity and cost. */
final class FilterOrder {
  private FilterOrder() {}

  /** The best first. One that can fail stays after all written before it, which may guard it. */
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
