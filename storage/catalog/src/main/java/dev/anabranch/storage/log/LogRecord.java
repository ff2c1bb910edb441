package dev.anabranch.storage.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.object.StoreErrors;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One atomic change to the log's map of keys to values, with the new objects that it needs.
 *
 * @param writeId unique, so that a writer can recognize its own record after a time-out. What comes
 *     before its last {@code -} names the writer.
 * @param follows the write id of the record before
 * @param time microseconds since 1970
 * @param since the number of the first record in format 2
 * @param back the microseconds within which its writer will write again: see {@link WriterTurns}
 * @param checkpoint in every sixteenth record, the trie of the map before this change
 * @param mappings beside a checkpoint, the trie of the keys that start with {@code #}, if any
 * @param hints the records that hold the objects which this one refers to, by {@link Hash#prefix}
 */
public record LogRecord(
    int format,
    long number,
    String writeId,
    @Nullable String follows,
    long time,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) long since,
    @Nullable List<String> writerFeatures,
    @Nullable Long back,
    @Nullable Hash checkpoint,
    @Nullable Hash mappings,
    List<Entry> entries,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PackedObject> objects,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Long> hints) {
  private static final int CHECKSUM_BYTES = 1 + 40;

  /** One author's change. Each entry applies to the map as the entries before have left it. */
  public record Entry(String author, List<Update> updates) {}

  /**
   * A key's move from one value to another. Null means absent.
   *
   * @param action why, in a word or two
   */
  public record Update(String action, String key, @Nullable String from, @Nullable String to) {}

  private record OfFormat1(
      long number,
      String writeId,
      long time,
      String author,
      @Nullable Hash checkpoint,
      Update update) {
    LogRecord upgraded() {
      List<Entry> entries = List.of(new Entry(author, List.of(update)));
      return new LogRecord(
          1,
          number,
          writeId,
          null,
          time,
          number + 1,
          null,
          null,
          checkpoint,
          null,
          entries,
          List.of(),
          Map.of());
    }
  }

  public LogRecord {
    objects = Objects.requireNonNullElse(objects, List.of());
    hints = Objects.requireNonNullElse(hints, Map.of());
  }

  byte[] encode() {
    return withChecksum(Json.write(this));
  }

  /** The line and then its hash, as in format 1, whose drivers must get as far as the version. */
  static byte[] withChecksum(byte[] line) {
    byte[] content = Arrays.copyOf(line, line.length + CHECKSUM_BYTES);
    byte[] checksum = ("\n" + Hash.of(line)).getBytes(US_ASCII);
    System.arraycopy(checksum, 0, content, line.length, CHECKSUM_BYTES);
    return content;
  }

  /** What {@link #withChecksum} was given, or null if the content is damaged. */
  static byte @Nullable [] checkedLine(byte[] content) {
    byte[] line = Arrays.copyOf(content, Math.max(0, content.length - CHECKSUM_BYTES));
    String rest = new String(content, line.length, content.length - line.length, US_ASCII);
    return rest.equals("\n" + Hash.of(line)) ? line : null;
  }

  static LogRecord decode(byte[] content, long number, String location) {
    byte[] line = checkedLine(content);
    if (line == null) {
      throw StoreErrors.damaged(location, "its content does not match its checksum");
    }
    LogRecord record =
        FormatVersion.requireReadable(line, location) == 1
            ? Json.read(line, OfFormat1.class, location).upgraded()
            : Json.read(line, LogRecord.class, location);
    if (record.number() != number) {
      throw StoreErrors.damaged(location, "it holds record " + record.number());
    }
    return record;
  }

  /** An estimate of the heap that it takes. */
  long heapBytes() {
    long bytes = 256 + 96L * hints.size();
    for (Entry entry : entries) {
      bytes += 384L * entry.updates().size();
    }
    for (PackedObject object : objects) {
      bytes += 256 + object.length();
    }
    return bytes;
  }
}
