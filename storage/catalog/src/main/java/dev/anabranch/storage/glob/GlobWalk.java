package dev.anabranch.storage.glob;

import dev.anabranch.storage.object.FolderListing;
import dev.anabranch.storage.object.IoPool;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStore.Listed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Finds a glob's files level by level, and lists only the folders that can hold one. Links to
 * folders are followed, but a file counts once: with {@code latest -> 2025}, it is {@code
 * 2025/a.csv}.
 */
final class GlobWalk {
  private static final Comparator<Match> MOST_DIRECT =
      Comparator.comparingInt(Match::links).thenComparing(match -> match.file().key());

  /** A folder to list, with the identities of those above it and the links on the way there. */
  private record Visit(String folder, List<String> above, int links) {}

  private record Match(Listed file, int links) {}

  private final ObjectStore store;
  private final KeyPattern pattern;

  /** By the identity of the file's folder, and its key from there. */
  private final Map<List<String>, Match> matches = new HashMap<>();

  private GlobWalk(ObjectStore store, KeyPattern pattern) {
    this.store = store;
    this.pattern = pattern;
  }

  static List<Listed> find(ObjectStore store, String glob) {
    return new GlobWalk(store, new KeyPattern(glob)).walk();
  }

  private List<Listed> walk() {
    List<Visit> level = List.of(new Visit(pattern.firstFolder(), List.of(), 0));
    while (!level.isEmpty()) {
      List<FolderListing> listings =
          IoPool.readAll(store.isRemote(), level, visit -> list(visit.folder()));
      List<Visit> next = new ArrayList<>();
      for (int i = 0; i < level.size(); i++) {
        take(level.get(i), listings.get(i), next);
      }
      level = next;
    }
    return matches.values().stream()
        .map(Match::file)
        .sorted(Comparator.comparing(Listed::key))
        .toList();
  }

  private FolderListing list(String folder) {
    String prefix = pattern.prefixIn(folder);
    if (store.hasFolders() || !pattern.isRecursiveIn(folder)) {
      return store.listFolder(prefix, key -> pattern.matches(key) || pattern.canMatchIn(key + "/"));
    }
    // Every folder from here down can match, and one listing spares a request for each.
    try (Stream<Listed> below = store.list(prefix)) {
      return new FolderListing(folder, below.toList(), List.of());
    }
  }

  private void take(Visit visit, FolderListing listing, List<Visit> next) {
    if (visit.above().contains(listing.identity())) {
      return; // Links have led in a circle.
    }
    for (Listed file : listing.files()) {
      if (pattern.matches(file.key())) {
        matches.merge(
            List.of(listing.identity(), file.key().substring(visit.folder().length())),
            new Match(file, visit.links()),
            BinaryOperator.minBy(MOST_DIRECT));
      }
    }
    List<String> above =
        Stream.concat(visit.above().stream(), Stream.of(listing.identity())).toList();
    for (FolderListing.Folder folder : listing.folders()) {
      if (pattern.canMatchIn(folder.key())) {
        next.add(new Visit(folder.key(), above, visit.links() + (folder.link() ? 1 : 0)));
      }
    }
  }
}
