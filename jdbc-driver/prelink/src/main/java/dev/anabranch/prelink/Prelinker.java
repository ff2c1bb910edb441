package dev.anabranch.prelink;

import dev.anabranch.prelink.LoadOrder.Loaded;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Makes a packaged jar start sooner. The classes that a rehearsal loads get their call sites
 * linked. The jar then gets the lists that the driver preloads from, and stores the commonest
 * classes uncompressed.
 */
public final class Prelinker {
  /** Where {@code ClassPreloader} looks. */
  private static final String LISTS = "META-INF/anabranch/";

  private Prelinker() {}

  /** Takes the jar, which is changed in place, and an empty folder for scratch files. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path jar = Path.of(arguments[0]).toAbsolutePath();
    LoadOrder rehearsals = new LoadOrder(jar, Path.of(arguments[1]).toAbsolutePath());
    link(jar, rehearsals.of("all"));
    // Both run before either list is there, so that nothing is preloaded in them.
    List<Loaded> memory = rehearsals.of("memory");
    List<Loaded> stored = rehearsals.of("stored");
    try (FileSystem entries = FileSystems.newFileSystem(jar, Map.of("noCompression", "true"))) {
      // Every warehouse needs these. The others are not worth the room.
      uncompress(entries, memory);
      addList(entries, "memory.classes", memory);
      addList(entries, "stored.classes", stored);
    }
  }

  private static void link(Path jar, List<Loaded> classes) throws IOException {
    try (FileSystem entries = FileSystems.newFileSystem(jar);
        URLClassLoader hierarchy =
            new URLClassLoader(
                new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
      CallSites sites = new CallSites(name -> Files.readAllBytes(fileOf(entries, name)));
      for (Loaded loaded : classes) {
        if (Files.exists(fileOf(entries, loaded.name()))) {
          sites.link(loaded.name().replace('.', '/'));
        }
      }
      for (Map.Entry<String, byte[]> linked : sites.classes(hierarchy).entrySet()) {
        Files.write(fileOf(entries, linked.getKey()), linked.getValue());
      }
    }
  }

  /** A line is as {@code ClassPreloader} reads it. */
  private static void addList(FileSystem entries, String name, List<Loaded> classes)
      throws IOException {
    Files.write(
        Files.createDirectories(entries.getPath(LISTS)).resolve(name),
        classes.stream().map(loaded -> (loaded.verified() ? "+" : "-") + loaded.name()).toList());
  }

  private static void uncompress(FileSystem entries, List<Loaded> classes) throws IOException {
    for (Loaded loaded : classes) {
      Path file = fileOf(entries, loaded.name());
      if (Files.exists(file)) {
        // An entry that is only overwritten keeps its compression.
        byte[] content = Files.readAllBytes(file);
        Files.delete(file);
        Files.write(file, content);
      }
    }
  }

  private static Path fileOf(FileSystem entries, String className) {
    return entries.getPath(className.replace('.', '/') + ".class");
  }
}
