package dev.anabranch.storage.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.object.StoreErrors;
import org.jspecify.annotations.Nullable;

/**
 * One atomic change to the log's map of keys to values.
 *
 * @param writeId random, so that a writer can recognize its own record after a time-out
 * @param time microseconds since 1970
 * @param checkpoint in every sixteenth record, the trie of the whole map before this change
 */
public record LogRecord(
    int format,
    long number,
    String writeId,
    long time,
    String author,
    @Nullable Hash checkpoint,
    Update update) {

  /**
   * A key's move from one value to another. Null means absent.
   *
   * @param action why, in a word or two
   */
  public record Update(String action, String key, @Nullable String from, @Nullable String to) {}

  /** A line of JSON, and then its hash. */
  byte[] encode() {
    byte[] json = Json.write(this);
    return (new String(json, UTF_8) + "\n" + Hash.of(json)).getBytes(UTF_8);
  }

  static LogRecord decode(byte[] content, long number, String location) {
    String[] lines = new String(content, UTF_8).split("\n");
    if (lines.length != 2 || !Hash.of(lines[0].getBytes(UTF_8)).hex().equals(lines[1])) {
      throw StoreErrors.damaged(location, "its content does not match its checksum");
    }
    LogRecord record = FormatVersion.read(lines[0].getBytes(UTF_8), LogRecord.class, location);
    if (record.number() != number) {
      throw StoreErrors.damaged(location, "it holds record " + record.number());
    }
    return record;
  }
}
