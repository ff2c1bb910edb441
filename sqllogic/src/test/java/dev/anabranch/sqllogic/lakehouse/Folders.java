package dev.anabranch.sqllogic.lakehouse;

import dev.anabranch.storage.commit.Hash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Looks at the files of a table on a disk. */
final class Folders {
  private Folders() {}

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  static Map<Path, Hash> contents(Path folder) throws IOException {
    Map<Path, Hash> contents = new TreeMap<>();
    for (Path file : files(folder)) {
      contents.put(file, Hash.of(Files.readAllBytes(file)));
    }
    return contents;
  }

  /** Writers number these files, each in its own way, and the number comes first in the name. */
  static Path newestMetadata(Path folder) throws IOException {
    return files(folder).stream()
        .filter(file -> file.toString().endsWith(".metadata.json"))
        .max(
            Comparator.comparingLong(
                file ->
                    Long.parseLong(
                        file.getFileName().toString().replaceFirst("\\D*(\\d+).*", "$1"))))
        .orElseThrow();
  }
}
