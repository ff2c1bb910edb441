package dev.anabranch.storage.commit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The object database: immutable objects, each named by its hash. As in Git, an object is either
 * packed with others, here in a log record, or loose in a file of its own.
 */
public interface HashedObjects {
  /** What an object holds. */
  enum Kind {
    COMMIT("commits"),
    /** A node of a {@link Trie}. */
    NODE("trees"),
    /** Users' rows. They are always packed, and a vacuum may take them out of their record. */
    TAIL(null),
    /** The range of an overwrite, which may quote users' values. It is stored as a tail is. */
    PREDICATE(null);

    private final @Nullable String folder;

    Kind(@Nullable String folder) {
      this.folder = folder;
    }

    /** Whether it holds users' values, and so may be taken out of its record. */
    public boolean isRemovable() {
      return folder == null;
    }

    /** Where the loose ones are. */
    public @Nullable String folder() {
      return folder;
    }
  }

  /**
   * An object's bytes, checked against its hash.
   *
   * @param began for a packed commit, the log number at which its writer began
   * @param location the file, for messages
   * @param keepHints to be run at each use of a cached copy, so that the objects which it refers to
   *     stay quick to find
   */
  record Found(byte[] content, long began, String location, Runnable keepHints) {}

  /** Fails with the error of a missing file if there is no such object. */
  Found read(Kind kind, Hash hash);

  /** The commits whose hashes start with these 8 or more lower-case hex digits. */
  List<Hash> commitsStartingWith(String digits);

  /** Makes the objects durable, each in a file of its own. None may be removable. */
  void writeLoose(List<ObjectBatch.NewObject> objects);
}
