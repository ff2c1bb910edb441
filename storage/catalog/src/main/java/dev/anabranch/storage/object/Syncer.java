package dev.anabranch.storage.object;

import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;

/**
 * The two kinds of fsync. Every sync goes through here, so that a test can tell what a power
 * failure would leave at each moment.
 */
class Syncer {
  /** Windows cannot open a folder to sync it; NTFS journals names by itself. */
  private static final boolean CAN_SYNC_FOLDERS = File.separatorChar == '/';

  /** Makes a file's bytes durable, but not its name. */
  void file(Path path, FileDescriptor descriptor) throws IOException {
    descriptor.sync();
  }

  /** Makes the names in a folder durable. */
  void folder(Path path) throws IOException {
    if (CAN_SYNC_FOLDERS) {
      // An interrupt would close a FileChannel, and leave a finished write in doubt.
      try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(path)) {
        channel.force(true);
      }
    }
  }
}
