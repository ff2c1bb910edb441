package dev.anabranch.storage.parquet;

import static dev.anabranch.storage.parquet.decode.MalformedException.check;

import dev.anabranch.storage.parquet.decode.Selection;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;

/** Collects a leaf's entries in the wanted rows. A row may go on from one page to the next. */
final class NestedLeafReader implements NestedReader {
  private final PageCursor page;
  private final ParquetField.Depth depth;
  private final Selection selection = new Selection();
  private int[] repetitions = new int[64];
  private int[] definitions = new int[64];
  private int collected;
  private long nextEntry;
  private int row;
  private int wanted;

  NestedLeafReader(PageCursor page) {
    this.page = page;
    this.depth = page.depth();
  }

  @Override
  public Entries read(int base, int[] rows, int count, Vector out) {
    if (page.entries() == 0) {
      nextEntry = 0;
      row = -1;
    }
    out.reset(0);
    collected = 0;
    wanted = 0;
    int last = base + rows[count - 1];
    boolean complete = false;
    while (!complete) {
      if (depth.repetition() == 0) {
        // Without repetition, each entry is a row, so whole pages can be skipped unread.
        if (row == last) {
          break;
        }
        wanted += row == base + rows[wanted] ? 1 : 0;
        nextEntry = (long) base + rows[wanted];
        row = base + rows[wanted] - 1;
      }
      if (!page.seek(nextEntry)) {
        break;
      }
      complete = collectFromPage(base, rows, last, out);
    }
    check(row == last, "a column chunk ends too early");
    return new Entries(repetitions, definitions, collected);
  }

  /** Returns true once it has passed the last wanted row. */
  private boolean collectFromPage(int base, int[] rows, int last, Vector out) {
    int[] pageRepetitions = page.repetitions();
    int[] pageDefinitions = page.definitions();
    int entry = (int) (nextEntry - page.firstEntry());
    int[] indexes = selection.setIndexes(page.entries() - entry);
    int firstCollected = collected;
    int slots = 0;
    for (; entry < page.entries(); entry++) {
      if (pageRepetitions[entry] == 0) {
        if (row == last) {
          break;
        }
        row++;
        wanted += row > base + rows[wanted] ? 1 : 0;
      }
      if (row == base + rows[wanted]) {
        collect(pageRepetitions[entry], pageDefinitions[entry]);
        if (pageDefinitions[entry] >= depth.exists()) {
          indexes[slots++] = page.hasNulls() ? page.valueIndexes()[entry] : entry;
        }
      }
    }
    nextEntry = page.firstEntry() + entry;
    appendValues(firstCollected, slots, out);
    return entry < page.entries();
  }

  private void collect(int repetition, int definition) {
    if (collected == repetitions.length) {
      repetitions = Arrays.copyOf(repetitions, 2 * collected);
      definitions = Arrays.copyOf(definitions, 2 * collected);
    }
    repetitions[collected] = repetition;
    definitions[collected++] = definition;
  }

  private void appendValues(int firstCollected, int slots, Vector out) {
    int slot = out.size();
    out.resize(slot + slots);
    if (slots > 0 && page.valueCount() > 0) {
      selection.setIndexes(slots);
      page.values().copy(selection, out, slot);
    }
    for (int entry = firstCollected; entry < collected; entry++) {
      if (definitions[entry] >= depth.exists()) {
        if (definitions[entry] < depth.defined()) {
          out.setNull(slot);
        }
        slot++;
      }
    }
  }
}
