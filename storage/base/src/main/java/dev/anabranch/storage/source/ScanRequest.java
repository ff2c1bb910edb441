package dev.anabranch.storage.source;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.memory.MemoryBudget;
import java.util.List;

/**
 * What to read.
 *
 * @param fields positions in {@link RowSource#fields}, each once; none for a bare count
 * @param pruning rows that fail it may be left out; the engine still filters what it gets
 */
public record ScanRequest(
    List<Integer> fields,
    Pruning pruning,
    int batchRows,
    MemoryBudget memory,
    Cancellation cancellation,
    ScanCounters counters) {}
