package dev.anabranch.storage.object;

import dev.anabranch.storage.object.ObjectStore.Listed;
import java.util.List;
import java.util.function.Predicate;

/**
 * The entries of one folder, in no order.
 *
 * @param identity the same for one folder of a store, through whatever links it was reached
 */
public record FolderListing(String identity, List<Listed> files, List<Folder> folders) {
  /**
   * A folder in a listing.
   *
   * @param key ends with a slash
   * @param link whether the name is a symbolic link to the folder
   */
  public record Folder(String key, boolean link) {}

  /** The listing of a store that has no links. */
  public static FolderListing of(
      String prefix, List<Listed> files, List<String> folders, Predicate<String> wanted) {
    return new FolderListing(
        folderOf(prefix),
        files.stream().filter(file -> wanted.test(file.key())).toList(),
        folders.stream()
            .filter(key -> wanted.test(key.substring(0, key.length() - 1)))
            .map(key -> new Folder(key, false))
            .toList());
  }

  static FolderListing firstLevel(String prefix, List<Listed> below, Predicate<String> wanted) {
    return of(
        prefix,
        below.stream().filter(file -> file.key().indexOf('/', prefix.length()) < 0).toList(),
        below.stream()
            .map(file -> file.key().substring(0, file.key().indexOf('/', prefix.length()) + 1))
            .filter(key -> !key.isEmpty())
            .distinct()
            .toList(),
        wanted);
  }

  /** A key or a prefix up to its last slash, which is kept. */
  public static String folderOf(String prefix) {
    return prefix.substring(0, prefix.lastIndexOf('/') + 1);
  }
}
