package dev.anabranch.storage.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.IoPool;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Takes dead tails and predicates out of their records. A record is replaced in one step, and keeps
 * its number, its write id and all else, so a reader or a stalled writer finds what it would have
 * found. Of two sweeps at once the last to write wins, and each keeps every tail that is still
 * live.
 */
public final class TailSweep {
  /** The records that were made smaller, or would be, and by how much in all. */
  public record Outcome(long records, long bytes) {}

  private final LogFiles files;
  private final Set<Hash> live;
  private final boolean dryRun;

  TailSweep(LogFiles files, Set<Hash> live, boolean dryRun) {
    this.files = files;
    this.live = live;
    this.dryRun = dryRun;
  }

  Outcome run(long first, long end, IoPool ioPool, Cancellation cancellation) {
    long records = 0;
    long bytes = 0;
    for (long from = first; from < end; from += LogLayout.RECORDS_PER_INDEX) {
      cancellation.check();
      List<Long> numbers =
          LongStream.range(from, Math.min(end, from + LogLayout.RECORDS_PER_INDEX))
              .boxed()
              .toList();
      for (long freed : ioPool.map(numbers, this::sweep)) {
        records += freed > 0 ? 1 : 0;
        bytes += freed;
      }
    }
    return new Outcome(records, bytes);
  }

  private long sweep(long number) {
    String key = LogLayout.recordKey(number);
    byte[] content = files.store().read(key);
    List<PackedObject> objects =
        LogRecord.decode(content, number, files.locationOf(number)).objects();
    if (objects.stream().noneMatch(this::isDead)) {
      return 0;
    }
    // Edited as a tree, so that fields which only a newer driver knows are kept.
    JsonNode record =
        Json.read(
            Objects.requireNonNull(LogRecord.checkedLine(content)),
            JsonNode.class,
            files.locationOf(number));
    for (int i = 0; i < objects.size(); i++) {
      if (isDead(objects.get(i))) {
        ((ObjectNode) record.get("objects").get(i)).remove(List.of("data", "earlier"));
      }
    }
    byte[] emptied = LogRecord.withChecksum(Json.write(record));
    if (!dryRun) {
      files.store().put(key, emptied);
    }
    return (long) content.length - emptied.length;
  }

  private boolean isDead(PackedObject object) {
    return (object.is(Kind.TAIL) || object.is(Kind.PREDICATE))
        && object.data() != null
        && !live.contains(object.hash());
  }
}
