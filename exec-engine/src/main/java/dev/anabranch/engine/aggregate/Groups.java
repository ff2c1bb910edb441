package dev.anabranch.engine.aggregate;

import dev.anabranch.engine.hash.Buckets;
import dev.anabranch.engine.hash.GroupTable;
import dev.anabranch.engine.hash.Hashing;
import dev.anabranch.engine.operator.Batches;
import dev.anabranch.engine.operator.OperatorContext;
import dev.anabranch.storage.memory.MemoryBudget.Reservation;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One thread's aggregation hash table: its groups, and every call's state for each. An aggregation
 * without keys has one group.
 */
final class Groups implements AutoCloseable {
  static final String PURPOSE = "the groups of an aggregation";

  private final AggregationSpec grouping;
  private final OperatorContext context;
  private final GroupTable table;
  private final GroupFinder finder;
  private final CallState[] calls;
  private final Reservation reservation;
  private int[] ids = {};

  Groups(AggregationSpec grouping, OperatorContext context) {
    this.grouping = grouping;
    this.context = context;
    this.table = new GroupTable(grouping.keyTypes());
    this.finder = new GroupFinder(table, grouping.keyTypes());
    this.calls = new CallState[grouping.calls().size()];
    for (int i = 0; i < calls.length; i++) {
      calls[i] = CallState.of(grouping.calls().get(i), grouping.input(), context);
    }
    this.reservation = context.memory().reservation(PURPOSE);
    ensureGroups();
  }

  /** A table for the final phase. It is never merged into another, so its calls may spill. */
  static Groups forFinalPhase(AggregationSpec grouping, OperatorContext context) {
    Groups groups = new Groups(grouping, context);
    long bytes = context.spill().forced() ? 0 : context.workingBytes() / 4;
    long deferring = grouping.calls().stream().filter(CallState::spills).count();
    for (int call = 0; call < groups.calls.length && deferring > 0; call++) {
      // An external sort would lose the input order, which a DISTINCT call must keep here.
      if (!grouping.ordered()
          || !grouping.calls().get(call).distinct()
          || !grouping.calls().get(call).order().isEmpty()) {
        groups.calls[call].spillBeyond(bytes / deferring);
      }
    }
    return groups;
  }

  int size() {
    return grouping.keyCount() == 0 ? 1 : table.size();
  }

  private void ensureGroups() {
    for (CallState call : calls) {
      call.ensureGroups(size());
    }
  }

  /** Returns whether each row had to be hashed. */
  boolean add(Batch batch) {
    int[] groups = null;
    boolean hashed = false;
    if (grouping.keyCount() > 0) {
      ids = Batches.room(ids, batch.size());
      hashed = finder.find(Arrays.copyOf(batch.columns(), grouping.keyCount()), batch.size(), ids);
      ensureGroups();
      groups = ids;
    }
    for (CallState call : calls) {
      call.add(groups, batch.columns(), batch.size());
    }
    return hashed;
  }

  /** Makes the groups of these keys exist, with no rows. */
  void seed(Batch keys) {
    table.assign(keys.columns(), keys.size(), new int[keys.size()]);
    ensureGroups();
  }

  /** Makes room for that many groups at once. */
  void expect(int groups) {
    table.reserve(groups);
  }

  /** Merges some groups of {@code source} into this table, leaving the source unchanged. */
  void merge(Groups source, int[] sourceGroups) {
    Vector[] keys = Batches.newVectors(grouping.keyTypes());
    int[] targets = new int[Math.min(sourceGroups.length, context.batchRows())];
    for (int from = 0; from < sourceGroups.length; from += targets.length) {
      context.check();
      int count = Math.min(targets.length, sourceGroups.length - from);
      int[] part = Arrays.copyOfRange(sourceGroups, from, from + count);
      if (keys.length > 0) {
        Batches.gather(source.table.keys(), part, count, keys);
        table.assign(keys, count, targets);
        ensureGroups();
      }
      for (int call = 0; call < calls.length; call++) {
        calls[call].merge(source.calls[call], part, targets, count);
      }
      reserve();
    }
  }

  /** The groups by the partition that {@link Partitions} would put their rows in. */
  Buckets partition(int partitions) {
    int[] hashes = new int[size()];
    Hashing.hash(table.keys(), size(), hashes);
    return Buckets.ofHashes(hashes, size(), partitions, 0);
  }

  /** The same for some groups at a later level, as positions in {@code groups}. */
  Buckets partition(int[] groups, int partitions, int level) {
    Vector[] keys = Batches.newVectors(grouping.keyTypes());
    int[] hashes = new int[groups.length];
    Hashing.hash(
        Batches.gather(table.keys(), groups, groups.length, keys).columns(), groups.length, hashes);
    return Buckets.ofHashes(hashes, groups.length, partitions, level);
  }

  /** Reserves what is held, or fails. */
  void reserve() {
    reservation.resize(retainedBytes());
  }

  Reservation reservation() {
    return reservation;
  }

  /** The memory to reserve so that the arrays can double. */
  long bytesToGrow() {
    return 2 * retainedBytes();
  }

  private long retainedBytes() {
    return table.retainedBytes() + finder.retainedBytes() + stateBytes();
  }

  long stateBytes() {
    long bytes = 0;
    for (CallState call : calls) {
      bytes += call.retainedBytes();
    }
    return bytes;
  }

  /** A row for each group: its keys, then its results. Closing the stream closes this. */
  BatchStream results() {
    Vector[] keys = Batches.newVectors(grouping.keyTypes());
    Vector[] outputs = Arrays.copyOf(keys, keys.length + calls.length);
    for (int call = 0; call < calls.length; call++) {
      outputs[keys.length + call] = new Vector(grouping.calls().get(call).output().type());
    }
    return new BatchStream() {
      private int position;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(context.batchRows(), size() - position);
        if (count == 0) {
          return null;
        }
        Batches.gather(table.keys(), Batches.range(position, count), count, keys);
        for (int call = 0; call < calls.length; call++) {
          calls[call].finish(position, count, outputs[keys.length + call]);
        }
        position += count;
        reserve();
        return new Batch(outputs, count);
      }

      @Override
      public void close() {
        Groups.this.close();
      }
    };
  }

  @Override
  public void close() {
    reservation.close();
    for (CallState call : calls) {
      call.close();
    }
  }
}
