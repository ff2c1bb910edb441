package dev.anabranch.storage.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds what a misspelt name probably meant. */
public final class Suggestions {
  private static final int LONGEST_COMPARED = 200;

  private Suggestions() {}

  /** The candidate with the fewest edits from {@code typed}, if that is a plausible slip. */
  public static Optional<String> nearest(String typed, Collection<String> candidates) {
    if (typed.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    return candidates.stream()
        .filter(candidate -> edits(typed, candidate) <= allowedEdits(typed))
        .min(Comparator.comparingInt(candidate -> edits(typed, candidate)));
  }

  /** A sentence to append to a message, with a leading space, or nothing. */
  public static String didYouMean(String typed, Collection<String> candidates) {
    return nearest(typed, candidates).map(name -> " Did you mean '" + name + "'?").orElse("");
  }

  /** A one-letter name gets no suggestion, since every other letter is one edit away. */
  private static int allowedEdits(String typed) {
    return typed.length() < 2 ? 0 : Math.max(1, typed.length() / 3);
  }

  private static int edits(String left, String right) {
    return new DamerauLevenshteinDistance()
        .apply(left.toLowerCase(Locale.ROOT), right.toLowerCase(Locale.ROOT));
  }
}
