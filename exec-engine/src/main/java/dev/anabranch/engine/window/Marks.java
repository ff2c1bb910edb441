package dev.anabranch.engine.window;

import java.util.function.IntPredicate;

/**
 * Some of the sorted rows, numbered in order: those that start a partition, that start a group of
 * peers, or that are not null.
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

  /** How many marks come before a row, which may be the one after the last. */
  int before(int row);

  /** The row with that mark; after the last mark, the number of rows. */
  int at(int mark);

  /** Where marks start runs of rows: the number of a row's run. */
  default int run(int row) {
    return before(row + 1) - 1;
  }

  default int start(int row) {
    return at(run(row));
  }

  default int end(int row) {
    return at(before(row + 1));
  }

  /** Marks that answer at once, for eight bytes a row. */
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
