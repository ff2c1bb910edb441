package dev.anabranch.storage.object;

import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * The calls to a file system in which systems differ, as POSIX has them. Every sync goes through
 * here, so that a test can tell what a power failure would leave at each moment.
 */
class Disk {
  /** EINVAL, EBADF, ENOTSUP and ENOTTY, for which Java has no exceptions. */
  private static final String CANNOT_SYNC =
      "(?is).*(invalid argument|bad file descriptor|not supported|inappropriate ioctl).*";

  static Disk of(Path root) {
    return root.getFileSystem().getSeparator().equals("\\") ? WindowsDisk.create() : new Disk();
  }

  /** Makes a file's bytes durable, but not its name. */
  void syncFile(Path path, FileDescriptor descriptor) throws IOException {
    descriptor.sync();
  }

  /**
   * Makes the names in a folder durable.
   *
   * @return false if this file system has no such call, as some network and FUSE ones do not
   */
  boolean syncFolder(Path path) throws IOException {
    // An interrupt would close a FileChannel, and leave a finished write in doubt.
    try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(path)) {
      try {
        channel.force(true);
        return true;
      } catch (IOException e) {
        if (String.valueOf(e.getMessage()).matches(CANNOT_SYNC)) {
          return false;
        }
        throw e;
      }
    }
  }

  /**
   * Makes durable the name that a link or a rename gave to a file. Where folders cannot be synced,
   * a sync of the file under that name takes the file system's journal to the disk.
   */
  final void syncNewName(Path file) throws IOException {
    if (!syncFolder(requireNonNull(file.getParent()))) {
      try {
        reopenAndSync(file);
      } catch (NoSuchFileException ignored) {
        // Somebody has deleted it since.
      }
    }
  }

  void reopenAndSync(Path file) throws IOException {
    // Windows flushes only what is open for writing.
    try (AsynchronousFileChannel channel =
        AsynchronousFileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }

  byte[] read(Path file) throws IOException {
    return Files.readAllBytes(file);
  }

  void link(Path name, Path existing) throws IOException {
    try {
      Files.createLink(name, existing);
    } catch (UnsupportedOperationException e) {
      throw new FileSystemException(name.toString(), null, "not supported");
    }
  }

  /** In one step, over any file that has the new name. */
  void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
  }
}
