package dev.anabranch.storage.object;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore.Listed;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists and describes the files below a folder of a disk. */
record DiskTree(Path root) {
  private static final boolean HAS_CHANGE_TIMES =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");

  /**
   * What desktops put in folders and on drives by themselves, in lower case. It is never listed.
   */
  private static final Set<String> SYSTEM_FILES =
      Set.of(
          "desktop.ini",
          "thumbs.db",
          "$recycle.bin",
          "system volume information",
          ".ds_store",
          "icon\r",
          ".fseventsd",
          ".spotlight-v100",
          ".temporaryitems",
          ".trashes",
          "lost+found");

  Stream<Listed> list(Path folder, String prefix) {
    return children(folder).stream()
        .filter(child -> keyOf(child).startsWith(prefix))
        .flatMap(this::walk);
  }

  /** Unlike {@link Files#walk}, tolerates files that vanish meanwhile, as temporary ones do. */
  private Stream<Listed> walk(Path path) {
    return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
        ? children(path).stream().flatMap(this::walk)
        : describe(path).stream();
  }

  /** A link counts as what it leads to, except that one to a folder above itself is left out. */
  FolderListing listFolder(Path folder, Predicate<String> wanted) {
    List<Path> children = children(folder);
    Path real = children.isEmpty() ? folder : realPath(folder);
    List<Listed> files = new ArrayList<>();
    List<FolderListing.Folder> folders = new ArrayList<>();
    for (Path child : children) {
      if (!wanted.test(keyOf(child))) {
        continue;
      }
      boolean link = Files.isSymbolicLink(child);
      if (link && Files.notExists(child)) {
        // A dangling link may be an unmounted disk, whose files must not be silently skipped.
        throw SqlState.MISSING_FILE.error("The link %s leads to nothing.", child);
      }
      if (!Files.isDirectory(child)) {
        describe(child).ifPresent(files::add);
      } else if (!link || !real.startsWith(realPath(child))) {
        folders.add(new FolderListing.Folder(keyOf(child) + "/", link));
      }
    }
    return new FolderListing(real.toString(), files, folders);
  }

  private static Path realPath(Path folder) {
    try {
      return folder.toRealPath();
    } catch (IOException e) {
      throw StoreErrors.of("list", folder.toString(), e);
    }
  }

  private static List<Path> children(Path folder) {
    try (Stream<Path> children = Files.list(folder)) {
      List<Path> listed = new ArrayList<>();
      for (Path child : children.toList()) {
        if (!SYSTEM_FILES.contains(String.valueOf(child.getFileName()).toLowerCase(Locale.ROOT))) {
          listed.add(child);
        }
      }
      return listed;
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    } catch (IOException e) {
      throw StoreErrors.of("list", folder.toString(), e);
    } catch (UncheckedIOException e) {
      throw StoreErrors.of("list", folder.toString(), new IOException(e.getMessage(), e));
    }
  }

  Optional<Listed> describe(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      if (!attributes.isRegularFile()) {
        return Optional.empty();
      }
      Instant modified = attributes.lastModifiedTime().toInstant();
      // Use ctime too: a writer can restore mtime, as cp -p does, but not ctime.
      Object changed =
          HAS_CHANGE_TIMES ? Files.getAttribute(file, "unix:ctime") : attributes.creationTime();
      String version =
          attributes.fileKey() + " " + attributes.size() + " " + modified + " " + changed;
      return Optional.of(new Listed(keyOf(file), attributes.size(), modified, version));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw StoreErrors.of("read", file.toString(), e);
    }
  }

  private String keyOf(Path file) {
    return root.relativize(file).toString().replace(File.separatorChar, '/');
  }
}
