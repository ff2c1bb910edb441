package dev.anabranch.storage.commit;

import java.util.ArrayList;
import java.util.List;

/**
 * A commit's skip pointers, which make its first parents a skip list. Level k points to the nearest
 * ancestor whose depth is a multiple of 8^k. A commit at depth 203 has these:
 *
 * <pre>
 *      ... 192 ... 200  201  202  203
 *           ^       ^________________|  level 1
 *           |________________________|  level 2
 * </pre>
 *
 * <p>So any ancestor is at most seven steps away on each level, and a new commit's pointers follow
 * from its parent's without reading any other commit.
 *
 * @param depth the number of first parents back to a commit that has no ancestry recorded
 * @param linear how many steps back, from this commit on, start at a commit with just one parent
 * @param skips the pointers from level 1 up, leaving out those that would lead to depth 0
 */
record Ancestry(long depth, long linear, List<Hash> skips) {
  static final Ancestry NONE = new Ancestry(0, 0, List.of());

  private static final int FAN_OUT = 8;

  /** That of a child of {@code parent}, whose own ancestry this is. */
  Ancestry ofChild(Hash parent, boolean merge) {
    List<Hash> next = new ArrayList<>();
    for (long stride = FAN_OUT; stride <= depth; stride *= FAN_OUT) {
      next.add(depth % stride == 0 ? parent : skips.get(next.size()));
    }
    return new Ancestry(depth + 1, merge ? 0 : linear + 1, List.copyOf(next));
  }

  /** The farthest first. */
  List<Commit.Skip> pointers() {
    List<Commit.Skip> pointers = new ArrayList<>();
    long stride = FAN_OUT;
    for (Hash target : skips) {
      pointers.add(0, new Commit.Skip(target, (depth - 1) % stride + 1));
      stride *= FAN_OUT;
    }
    return pointers;
  }
}
