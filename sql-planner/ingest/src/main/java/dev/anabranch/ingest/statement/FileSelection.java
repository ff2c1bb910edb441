package dev.anabranch.ingest.statement;

import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.storage.config.Options;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.ExternalFiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Narrows the files at a location by {@code FILES} and {@code PATTERN}. */
final class FileSelection {
  private FileSelection() {}

  /**
   * No match is only a warning for a folder or a glob, which may be empty for now. For a plain name
   * it is an error, since that is probably a typo.
   */
  static List<ExternalFile> choose(
      ExternalFiles found, String location, Options options, StatementContext context) {
    if (found.files().isEmpty() && !location.matches("(?s).*[*?].*|.*[/\\\\]")) {
      throw SqlState.MISSING_FILE.error(
          "There is no file at '%s'. End it with / if it is a folder that may be empty.", location);
    }
    Map<String, ExternalFile> byName = new LinkedHashMap<>();
    found.files().forEach(file -> byName.put(found.nameOf(file), file));
    for (String name : options.texts("FILES")) {
      if (!byName.containsKey(name)) {
        throw SqlState.MISSING_FILE.error(
            "FILES names '%s', which is not in '%s'.", name, location);
      }
    }
    if (!options.texts("FILES").isEmpty()) {
      byName.keySet().retainAll(Set.copyOf(options.texts("FILES")));
    }
    options
        .text("PATTERN")
        .map(FileSelection::compile)
        .ifPresent(
            pattern ->
                byName
                    .entrySet()
                    .removeIf(
                        file ->
                            !pattern.matcher(file.getKey()).matches()
                                && !pattern.matcher(file.getValue().location()).matches()));
    if (byName.isEmpty()) {
      context.warn("No file matches '%s'.".formatted(location));
    }
    return List.copyOf(byName.values());
  }

  private static Pattern compile(String regex) {
    try {
      return Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw SqlState.INVALID_REGEX.error(
          e, "PATTERN is a regular expression, and '%s' is none: %s.", regex, e.getDescription());
    }
  }
}
