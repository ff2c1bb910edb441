package dev.anabranch.storage.object;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;

/** A hidden file that is renamed over its neighbour once it is whole. */
final class StagedFile implements StagedObject {
  private static final int BUFFER_BYTES = 32 * 1024;

  private final Path target;
  private final Path staged;
  private final Disk disk;
  private final FileOutputStream file;
  private final OutputStream content;

  private StagedFile(Path target, Disk disk) throws IOException {
    this.target = target;
    this.staged = target.resolveSibling(StagedObject.hiddenName());
    this.disk = disk;
    this.file = new FileOutputStream(Files.createFile(staged).toFile());
    this.content = new BufferedOutputStream(file, BUFFER_BYTES);
  }

  /**
   * Behaves like a write in place: it follows a symbolic link, and respects and keeps permissions.
   */
  static StagedFile beside(Path path, Disk disk) throws IOException {
    if (!Files.exists(path)) {
      return new StagedFile(path, disk);
    }
    if (!Files.isRegularFile(path)) {
      throw new IOException("it is not a regular file");
    }
    if (!Files.isWritable(path)) {
      throw new AccessDeniedException(path.toString());
    }
    StagedFile file = new StagedFile(path.toRealPath(), disk);
    try {
      file.copyPermissions();
      return file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  private void copyPermissions() throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(staged, PosixFileAttributeView.class);
    if (view != null) {
      PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
      PosixFileAttributes fresh = view.readAttributes();
      if (!fresh.permissions().equals(old.permissions())) {
        view.setPermissions(old.permissions());
      }
      try {
        view.setGroup(old.group());
        view.setOwner(old.owner());
      } catch (IOException ignored) {
        // Only root may give a file away, and only a member of a group may give it to that group.
      }
    }
  }

  @Override
  public OutputStream content() {
    return content;
  }

  @Override
  public void publish() throws IOException {
    try (file) {
      content.flush();
      disk.syncFile(staged, file.getFD());
    }
    disk.rename(staged, target);
    disk.syncNewName(target);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException ignored) {
      // Its content is no longer wanted.
    }
    staged.toFile().delete();
  }
}
