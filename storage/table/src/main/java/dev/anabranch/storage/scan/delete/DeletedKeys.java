package dev.anabranch.storage.scan.delete;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.MemoryBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmapWriter;

/**
 * An open-addressing hash set of {@link EncodedKeys}. Keys are appended to pages, so addresses grow
 * in insertion order, and a lookup can ignore the keys added after a given {@link #end}. Threads
 * may share it once nothing more is added.
 */
final class DeletedKeys implements AutoCloseable {
  private static final int PAGE_BITS = 16;
  private static final int OFFSET_MASK = (1 << PAGE_BITS) - 1;
  private static final int FIRST_PAGE_BITS = 8;
  private static final int MAX_PAGES = (1 << (Integer.SIZE - 1 - PAGE_BITS)) - 1;
  private static final int MAX_SLOTS = 1 << 29;
  private static final int SLOT_BYTES = Integer.BYTES + 1;
  private static final int LONGEST_LENGTH = 5;

  private final MemoryBudget.Reservation reservation;
  private final long essentialBytes;
  private final Cancellation cancellation;

  /**
   * Each key is stored after its length, which is never 0. A key longer than a page gets its own.
   */
  private final List<byte[]> pages = new ArrayList<>();

  private long pageBytes;
  private int usedOfPage;
  private int size;

  /** 0 for a free slot, or else some bits of the hash, which avoid most key comparisons. */
  private byte[] tags = new byte[1];

  private int[] addresses = new int[1];

  DeletedKeys(MemoryBudget memory, Cancellation cancellation) {
    this.reservation = memory.reservation("the keys of equality deletes");
    this.essentialBytes = memory.limit() / 64;
    this.cancellation = cancellation;
  }

  long bytes() {
    return reservation.bytes();
  }

  /** An address that separates the keys added so far, which are below it, from all later ones. */
  int end() {
    return pages.isEmpty()
        ? 0
        : ((pages.size() - 1) << PAGE_BITS) + Math.min(usedOfPage, 1 << PAGE_BITS);
  }

  /**
   * Adds the keys from row {@code from} on until memory runs out, and returns the first row that
   * was not added. An empty set adds at least one key, or fails with {@code 53200}.
   */
  int add(EncodedKeys keys, int from) {
    for (int row = from; row < keys.size(); row++) {
      if (size >= tags.length / 4 * 3 && !grow()) {
        return row;
      }
      int slot = slotOf(keys, row);
      if (tags[slot] == 0) {
        int address = store(keys.bytes(), keys.start(row), keys.start(row + 1) - keys.start(row));
        if (address < 0) {
          return row;
        }
        tags[slot] = tagOf(keys.hashOf(row));
        addresses[slot] = address;
        size++;
      }
    }
    return keys.size();
  }

  /**
   * Adds {@code first + row} to {@code matches} for each row whose key is stored below {@code end}.
   */
  void match(EncodedKeys keys, int end, int first, RoaringBitmapWriter<?> matches) {
    for (int row = 0; row < keys.size(); row++) {
      int slot = slotOf(keys, row);
      if (tags[slot] != 0 && addresses[slot] < end) {
        matches.add(first + row);
      }
    }
  }

  /** The key's slot, or the free one where it belongs. */
  private int slotOf(EncodedKeys keys, int row) {
    long hash = keys.hashOf(row);
    byte tag = tagOf(hash);
    int mask = tags.length - 1;
    int slot = (int) hash & mask;
    while (tags[slot] != 0 && !(tags[slot] == tag && isAt(addresses[slot], keys, row))) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private static byte tagOf(long hash) {
    return (byte) ((hash >>> 57) | 0x80);
  }

  private boolean isAt(int address, EncodedKeys keys, int row) {
    byte[] page = pages.get(address >>> PAGE_BITS);
    int length = lengthAt(page, address & OFFSET_MASK);
    int start = (address & OFFSET_MASK) + sizeOfLength(length);
    return Arrays.equals(
        page, start, start + length, keys.bytes(), keys.start(row), keys.start(row + 1));
  }

  private static int lengthAt(byte[] page, int at) {
    int length = 0;
    for (int shift = 0; ; shift += 7, at++) {
      length |= (page[at] & 0x7F) << shift;
      if (page[at] >= 0) {
        return length;
      }
    }
  }

  private static int sizeOfLength(int length) {
    return (Integer.SIZE - Integer.numberOfLeadingZeros(length) + 6) / 7;
  }

  /** Returns the key's address, or -1 if there is no memory for it. */
  private int store(byte[] source, int start, int length) {
    int needed = LONGEST_LENGTH + length + Long.BYTES;
    if (pages.isEmpty() || usedOfPage + needed > pages.get(pages.size() - 1).length) {
      int capacity = Math.max(needed, 1 << Math.min(PAGE_BITS, FIRST_PAGE_BITS + pages.size()));
      if (pages.size() == MAX_PAGES || !reserve(pageBytes + capacity, tags.length)) {
        return -1;
      }
      pages.add(new byte[capacity]);
      pageBytes += capacity;
      usedOfPage = 0;
    }
    byte[] page = pages.get(pages.size() - 1);
    int address = end();
    int rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      page[usedOfPage++] = (byte) (rest | 0x80);
    }
    page[usedOfPage++] = (byte) rest;
    System.arraycopy(source, start, page, usedOfPage, length);
    usedOfPage += length;
    return address;
  }

  private boolean reserve(long forPages, int slots) {
    long total = forPages + (long) SLOT_BYTES * slots;
    // A set below this size would need too many passes, so failing is better.
    if (size == 0 || total <= essentialBytes) {
      reservation.resize(total);
      return true;
    }
    return reservation.tryResize(total);
  }

  /** Rehashes from the pages, so that the old table can be freed before the new one is filled. */
  private boolean grow() {
    int slots = Math.max(16, 2 * tags.length);
    if (slots > MAX_SLOTS || !reserve(pageBytes, slots)) {
      return false;
    }
    addresses = new int[0];
    tags = new byte[slots];
    addresses = new int[slots];
    for (int number = 0; number < pages.size(); number++) {
      cancellation.check();
      byte[] page = pages.get(number);
      for (int at = 0; page[at] != 0; ) {
        int length = lengthAt(page, at);
        int start = at + sizeOfLength(length);
        long hash = EncodedKeys.hash(page, start, start + length);
        int slot = (int) hash & (slots - 1);
        while (tags[slot] != 0) {
          slot = (slot + 1) & (slots - 1);
        }
        tags[slot] = tagOf(hash);
        addresses[slot] = (number << PAGE_BITS) + at;
        at = start + length;
      }
    }
    return true;
  }

  /** Empties the set, which may then be filled again. */
  void clear() {
    pages.clear();
    pageBytes = 0;
    size = 0;
    tags = new byte[1];
    addresses = new int[1];
    reservation.close();
  }

  /** Returns the memory to the budget. A thread that is still matching may finish. */
  @Override
  public void close() {
    reservation.close();
  }
}
