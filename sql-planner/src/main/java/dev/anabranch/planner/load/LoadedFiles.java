package dev.anabranch.planner.load;

import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.text.ExternalFile;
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
 * Finds a table's record of a file: at the file's location, or at its place beside the warehouse,
 * which stays the same when both are moved.
 */
final class LoadedFiles {
  private static final Pattern ORIGIN = Pattern.compile("[^/]*://[^/]*");

  private final String warehouse;
  private final Map<String, Load> byLocation;
  private final Map<String, Load> byRelativePath = new HashMap<>();
  private final Map<String, List<String>> unplacedByName = new HashMap<>();

  LoadedFiles(Map<String, Load> loads, String warehouse) {
    this.warehouse = warehouse;
    this.byLocation = loads;
    loads.forEach(
        (location, load) -> {
          if (load.relativePath() != null) {
            byRelativePath.merge(
                load.relativePath(), load, (one, other) -> one.time() > other.time() ? one : other);
          } else if (load.kind() == Load.Kind.FILE) {
            unplacedByName
                .computeIfAbsent(nameOf(location), name -> new ArrayList<>())
                .add(location);
          }
        });
  }

  private static String nameOf(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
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

  /** The length of the folder that holds both, with its last slash; negative if none does. */
  private int sharedLength(String location) {
    String root = warehouse + "/";
    int mismatch = Arrays.mismatch(root.toCharArray(), location.toCharArray());
    int shared = root.lastIndexOf('/', (mismatch < 0 ? root.length() : mismatch) - 1) + 1;
    Matcher origin = ORIGIN.matcher(root);
    return root.startsWith("mem:") || shared <= (origin.lookingAt() ? origin.end() : 0)
        ? -1
        : shared;
  }

  /** The loads that are of this file, whether or not it has changed since. */
  List<Load> of(ExternalFile file, Supplier<String> checksum) {
    String location = file.location();
    List<Load> known =
        Stream.of(byLocation.get(location), byRelativePath.get(relativePath(location)))
            .filter(Objects::nonNull)
            .toList();
    int shared = sharedLength(location);
    if (!known.isEmpty() || shared < 0) {
      return known;
    }
    // A record with no relative path is this file's if only the project's folder differs.
    return unplacedByName.getOrDefault(nameOf(location), List.of()).stream()
        .filter(former -> former.endsWith(location.substring(shared - 1)))
        .filter(former -> !former.startsWith(location.substring(0, shared)))
        .map(former -> Objects.requireNonNull(byLocation.get(former)))
        .filter(load -> load.mark().equals(checksum.get()))
        .toList();
  }
}
