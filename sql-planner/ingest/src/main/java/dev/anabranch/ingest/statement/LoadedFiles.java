package dev.anabranch.ingest.statement;

import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.text.ExternalFile;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks a file up in a table's load history. It matches by location, or by the path relative to the
 * warehouse, which survives moving both together.
 */
final class LoadedFiles {
  private static final Pattern ORIGIN = Pattern.compile("[^/]*://[^/]*");
  private static final Pattern UP = Pattern.compile("^(\\.\\./)*");

  private final String warehouse;
  private final boolean inMemory;
  private final Map<String, Load> byLocation;
  private final Map<String, Load> byRelativePath = new HashMap<>();
  private final Map<String, List<String>> byEnding = new HashMap<>();
  private final Map<String, List<String>> byStamp = new HashMap<>();

  LoadedFiles(Map<String, Load> loads, String warehouse, boolean inMemory) {
    this.warehouse = warehouse;
    this.inMemory = inMemory;
    this.byLocation = loads;
    loads.forEach(
        (location, load) -> {
          if (load.relativePath() != null) {
            byRelativePath.merge(
                load.relativePath(), load, (one, other) -> one.time() > other.time() ? one : other);
          } else if (load.kind() == Load.Kind.FILE) {
            index(ending(location, 1), location);
          }
          if (load.kind() == Load.Kind.FILE) {
            index(ending(location, 2), location);
            byStamp.computeIfAbsent(load.stamp(), none -> new ArrayList<>()).add(location);
          }
        });
  }

  private void index(String ending, String location) {
    byEnding.computeIfAbsent(ending, none -> new ArrayList<>()).add(location);
  }

  /** The last {@code names} segments of a path, with the slash before them. */
  private static String ending(String path, int names) {
    int start = path.length();
    for (int name = 0; name < names && start > 0; name++) {
      start = Math.max(0, path.lastIndexOf('/', start - 1));
    }
    return path.substring(start);
  }

  /** The path from the warehouse to a file on the same disk, bucket or cluster. */
  @Nullable String relativePath(String location) {
    int shared = sharedLength(location);
    if (shared < 0) {
      return null;
    }
    long up = (warehouse + "/").substring(shared).chars().filter(c -> c == '/').count();
    return "../".repeat((int) up) + location.substring(shared);
  }

  /**
   * The length of the common folder of the warehouse and this location, with its last slash;
   * negative if they share none.
   */
  private int sharedLength(String location) {
    String root = warehouse + "/";
    int mismatch = Arrays.mismatch(root.toCharArray(), location.toCharArray());
    int shared = root.lastIndexOf('/', (mismatch < 0 ? root.length() : mismatch) - 1) + 1;
    Matcher origin = ORIGIN.matcher(root);
    return inMemory || shared <= (origin.lookingAt() ? origin.end() : 0) ? -1 : shared;
  }

  /** The loads that are of this file, whether or not it has changed since. */
  List<Load> of(ExternalFile file, Supplier<String> checksum) {
    String location = file.location();
    List<Load> known =
        Stream.of(byLocation.get(location), byRelativePath.get(relativePath(location)))
            .filter(Objects::nonNull)
            .toList();
    if (!known.isEmpty()) {
      return known;
    }
    Stream<String> linked =
        byStamp.getOrDefault(file.stamp(), List.of()).stream()
            .filter(former -> isSameFile(former, location));
    Stream<String> moved =
        Stream.of(ending(location, 1), ending(location, 2))
            .flatMap(ending -> byEnding.getOrDefault(ending, List.of()).stream())
            .distinct()
            .filter(former -> wasAt(former, file, checksum));
    return Stream.concat(linked, moved)
        .map(former -> Objects.requireNonNull(byLocation.get(former)))
        .toList();
  }

  /** Symbolic links give a file on a disk several locations. */
  private static boolean isSameFile(String one, String other) {
    try {
      return !ORIGIN.matcher(one).lookingAt()
          && !ORIGIN.matcher(other).lookingAt()
          && Path.of(one).toRealPath().equals(Path.of(other).toRealPath());
    } catch (IOException | InvalidPathException gone) {
      return false;
    }
  }

  /**
   * Whether the load recorded at {@code former} is of this file, before the project was moved or
   * copied: both have the same path below their project's folder. Where that could be a
   * coincidence, the content must be unchanged too.
   */
  private boolean wasAt(String former, ExternalFile file, Supplier<String> checksum) {
    Load load = Objects.requireNonNull(byLocation.get(former));
    String location = file.location();
    boolean placed = load.relativePath() != null;
    String path = placed ? load.relativePath() : relativePath(location);
    String below = path == null ? "" : "/" + UP.matcher(path).replaceFirst("");
    if (below.isEmpty() || !former.endsWith(below) || !location.endsWith(below)) {
      return false;
    }
    String inProject = placed ? former : location;
    String project = inProject.substring(0, inProject.length() - below.length() + 1);
    boolean apart = !(placed ? location : former).startsWith(project);
    boolean inFolder = below.lastIndexOf('/') > 0;
    if (!placed && apart) {
      return inFolder || load.mark().equals(checksum.get());
    }
    return inFolder
        && (apart || !placed)
        && file.hasStamp(load.stamp())
        && load.mark().equals(checksum.get());
  }
}
