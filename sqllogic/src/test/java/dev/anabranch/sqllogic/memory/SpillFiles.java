package dev.anabranch.sqllogic.memory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds spill files. On Linux one has no name, and shows only among the process's open files. */
final class SpillFiles {
  private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

  private SpillFiles() {}

  static boolean showWhileOpen() {
    return Files.isDirectory(DESCRIPTORS);
  }

  static List<Path> in(Path folder) throws IOException {
    List<Path> files = new ArrayList<>(list(folder));
    for (Path descriptor : showWhileOpen() ? list(DESCRIPTORS) : List.<Path>of()) {
      try {
        files.add(Files.readSymbolicLink(descriptor));
      } catch (NoSuchFileException closedSince) {
        // Such as the listing's own descriptor.
      }
    }
    Path real = folder.toRealPath();
    files.removeIf(file -> !folder.equals(file.getParent()) && !real.equals(file.getParent()));
    return files;
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
