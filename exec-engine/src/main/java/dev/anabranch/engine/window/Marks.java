package dev.anabranch.engine.window;

import java.util.function.IntPredicate;

/**
 * A subset of the sorted rows, with rank ({@link #before}) and select ({@link #at}). The marked
 * rows are those that start a partition, that start a peer group, or that are not null.
 */
interface Marks {
  Marks ALL =
      new Marks() {
        @Override
        public int before(int row) {
          return row;
        }

        @Override
        public int at(int mark) {
          return mark;
        }
      };

  /** How many marked rows precede {@code row}, which may be one past the last row. */
  int before(int row);

  /** The row of the mark with this number, from 0; past the last mark, the number of rows. */
  int at(int mark);

  /** If marks start runs of rows, such as partitions: the number of the run that holds the row. */
  default int run(int row) {
    return before(row + 1) - 1;
  }

  default int start(int row) {
    return at(run(row));
  }

  default int end(int row) {
    return at(before(row + 1));
  }

  /** Marks with constant-time lookups, at eight bytes a row. */
  static Marks of(int rows, IntPredicate isMarked) {
    int[] before = new int[rows + 1];
    int[] marked = new int[rows + 1];
    int count = 0;
    for (int row = 0; row < rows; row++) {
      marked[count] = row;
      count += isMarked.test(row) ? 1 : 0;
      before[row + 1] = count;
    }
    marked[count] = rows;
    return new Marks() {
      @Override
      public int before(int row) {
        return before[row];
      }

      @Override
      public int at(int mark) {
        return marked[mark];
      }
    };
  }
}
