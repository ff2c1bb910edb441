package dev.anabranch.storage.text;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.object.ObjectStore;

/** A file outside the warehouse, as a listing found it. */
public record ExternalFile(ObjectStore store, ObjectStore.Listed listed) {
  public String location() {
    return store.locationOf(listed.key());
  }

  public long size() {
    return listed.size();
  }

  /**
   * A fingerprint by which a later load recognizes the file without reading it. On S3 it uses the
   * ETag, since the modification time is too coarse.
   */
  public String stamp() {
    return store.hasContentVersions() && !listed.version().isEmpty()
        ? size() + " " + listed.version()
        : timeStamp();
  }

  /** Whether the content is taken to be what it was. A record may hold either kind of stamp. */
  public boolean hasStamp(String stamp) {
    return stamp.equals(stamp()) || stamp.equals(timeStamp());
  }

  private String timeStamp() {
    return size() + " " + listed.modified();
  }

  /** Reads the whole file. */
  public String checksum(Cancellation cancellation) {
    try (FileContent content = new FileContent(this, cancellation)) {
      return content.checksum();
    }
  }
}
