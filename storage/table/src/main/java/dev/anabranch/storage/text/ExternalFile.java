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

  /** While this stays the same, the content is taken to be the same. */
  public String stamp() {
    return listed.size() + " " + listed.modified();
  }

  /** Reads the whole file. */
  public String checksum(Cancellation cancellation) {
    try (FileContent content = new FileContent(this, cancellation)) {
      return content.checksum();
    }
  }
}
