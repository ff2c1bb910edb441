package dev.anabranch.storage.remote;

/**
 * What a transfer has sent.
 *
 * @param bytes counts the commits and the rows in the log too
 * @param erased the most rows that a table came without, since the target has erased them
 */
public record Traffic(long commits, long files, long bytes, long erased) {
  @Override
  public String toString() {
    return "%d %s, %d %s, %d bytes"
        .formatted(
            commits,
            commits == 1 ? "commit" : "commits",
            files,
            files == 1 ? "file" : "files",
            bytes);
  }
}
