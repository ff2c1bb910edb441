package dev.anabranch.jdbc.review;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares two texts line by line, by their longest common subsequence. */
public final class LineDiff {
  /**
   * Beyond this many pairs of lines, all between the first and the last difference count as
   * replaced.
   */
  private static final long MOST_PAIRS = 4_000_000;

  /** {@code side} is {@code from}, {@code to}, or empty for a line that both have. */
  public record Line(String side, String text) {}

  private LineDiff() {}

  static List<Line> of(@Nullable String before, @Nullable String after) {
    List<String> old = linesOf(before);
    List<String> now = linesOf(after);
    int shorter = Math.min(old.size(), now.size());
    int head = 0;
    while (head < shorter && old.get(head).equals(now.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && old.get(old.size() - 1 - tail).equals(now.get(now.size() - 1 - tail))) {
      tail++;
    }
    List<Line> lines = new ArrayList<>();
    add(lines, "", old.subList(0, head));
    align(old.subList(head, old.size() - tail), now.subList(head, now.size() - tail), lines);
    add(lines, "", old.subList(old.size() - tail, old.size()));
    return lines;
  }

  private static void align(List<String> old, List<String> now, List<Line> lines) {
    int i = 0;
    int j = 0;
    if ((long) old.size() * now.size() <= MOST_PAIRS) {
      int[][] common = commonToCome(old, now);
      while (i < old.size() && j < now.size()) {
        if (old.get(i).equals(now.get(j))) {
          lines.add(new Line("", old.get(i++)));
          j++;
        } else {
          lines.add(
              common[i + 1][j] >= common[i][j + 1]
                  ? new Line("from", old.get(i++))
                  : new Line("to", now.get(j++)));
        }
      }
    }
    add(lines, "from", old.subList(i, old.size()));
    add(lines, "to", now.subList(j, now.size()));
  }

  /** For each place in both texts, how many lines the rest of them have in common. */
  private static int[][] commonToCome(List<String> old, List<String> now) {
    int[][] common = new int[old.size() + 1][now.size() + 1];
    for (int i = old.size() - 1; i >= 0; i--) {
      for (int j = now.size() - 1; j >= 0; j--) {
        common[i][j] =
            old.get(i).equals(now.get(j))
                ? common[i + 1][j + 1] + 1
                : Math.max(common[i + 1][j], common[i][j + 1]);
      }
    }
    return common;
  }

  private static List<String> linesOf(@Nullable String text) {
    return text == null ? List.of() : List.of(text.split("\r?\n", -1));
  }

  private static void add(List<Line> lines, String side, List<String> texts) {
    texts.forEach(text -> lines.add(new Line(side, text)));
  }
}
