package dev.anabranch.storage.remote;

/** What a transfer has sent. {@code bytes} counts the commits and the rows in the log too. */
public record Traffic(long commits, long files, long bytes) {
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
