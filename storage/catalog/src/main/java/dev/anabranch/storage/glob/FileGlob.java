package dev.anabranch.storage.glob;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.FolderListing;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStore.Listed;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A file, a folder, or a path in which {@code *}, {@code ?} and {@code [a-z]} match within one
 * name, and {@code **} across folders. Hidden names and the markers of other tools, which start
 * with a dot or an underscore, are found only where the path spells that character out.
 *
 * @param folder the part before the first name with a wildcard, or else before the last name
 * @param rest the remainder
 */
public record FileGlob(String folder, String rest) {
  private static final Pattern BARE_HOST = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+://[^/]+");

  public static FileGlob parse(String pattern) {
    String path = pattern.replace(File.separatorChar, '/');
    if (BARE_HOST.matcher(path).matches()) {
      return new FileGlob(path + "/", "");
    }
    String folder = FolderListing.folderOf(KeyPattern.literalStart(path));
    return new FileGlob(folder.isEmpty() ? "." : folder, path.substring(folder.length()));
  }

  /**
   * In the order of their keys: the file of this very name, or else the files that match, or else
   * those below the folder of this name.
   *
   * @param store rooted at {@link #folder}
   */
  public List<Listed> find(ObjectStore store) {
    if (rest.equals(".") || rest.equals("..")) {
      throw SqlState.INVALID_ARGUMENT.error("End the folder '%s' with /.", rest);
    }
    if (rest.isEmpty() || rest.endsWith("/")) {
      return GlobWalk.find(store, rest + "**");
    }
    if (rest.contains("*") || rest.contains("?")) {
      List<Listed> matches = GlobWalk.find(store, rest);
      return matches.stream()
          .filter(file -> file.key().equals(rest))
          .findAny()
          .map(List::of)
          .orElse(matches);
    }
    Optional<Listed> named;
    try {
      named = store.describe(rest);
    } catch (AnabranchException e) {
      // S3 refuses a HEAD of "in" to a user who may read only "in/*", so try it as a folder. A
      // listing also gives a reason if it is refused, which a HEAD does not.
      List<Listed> below = e.state() == SqlState.BAD_CREDENTIALS ? findUnnamed(store) : List.of();
      if (below.isEmpty()) {
        throw e;
      }
      return below;
    }
    return named.map(List::of).orElseGet(() -> findUnnamed(store));
  }

  private List<Listed> findUnnamed(ObjectStore store) {
    List<Listed> matches =
        KeyPattern.literalStart(rest).equals(rest) ? List.of() : GlobWalk.find(store, rest);
    return matches.isEmpty() ? GlobWalk.find(store, rest + "/**") : matches;
  }
}
