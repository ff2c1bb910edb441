package dev.anabranch.sqllogic.history;

import java.util.ArrayList;
import java.util.List;

/** Lists as multisets. */
final class Bags {
  private Bags() {}

  static List<Row> minus(List<Row> left, List<Row> right) {
    List<Row> rest = new ArrayList<>(left);
    right.forEach(rest::remove);
    return rest;
  }

  static List<Row> plus(List<Row> left, List<Row> right) {
    List<Row> both = new ArrayList<>(left);
    both.addAll(right);
    return both;
  }

  static boolean same(List<Row> left, List<Row> right) {
    return left.size() == right.size() && minus(left, right).isEmpty();
  }
}
