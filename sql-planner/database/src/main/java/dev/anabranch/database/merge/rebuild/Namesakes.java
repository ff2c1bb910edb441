package dev.anabranch.database.merge.rebuild;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Joins the tables that a merge has paired by id with what is left of the same name: a table that a
 * side rebuilt, or that both created, is one object with two or three ids.
 */
public final class Namesakes {
  private final Map<String, ThreeWay<CatalogEntry>> objects;
  private final Predicate<CatalogEntry> isPlaceholder;

  /** By key, the identity of each changed table of one side. */
  private final Map<String, String> inOurs = new HashMap<>();

  private final Map<String, String> inTheirs = new HashMap<>();

  private Namesakes(
      Map<String, ThreeWay<CatalogEntry>> byIdentity, Predicate<CatalogEntry> isPlaceholder) {
    this.objects = new LinkedHashMap<>(byIdentity);
    this.isPlaceholder = isPlaceholder;
    objects.forEach(this::index);
  }

  /** {@code isPlaceholder} tells the base versions that have no name. */
  public static Map<String, ThreeWay<CatalogEntry>> joined(
      Map<String, ThreeWay<CatalogEntry>> byIdentity, Predicate<CatalogEntry> isPlaceholder) {
    Namesakes all = new Namesakes(byIdentity, isPlaceholder);
    byIdentity.forEach(
        (id, object) -> {
          if (object.base() instanceof TableEntry table && !isPlaceholder.test(table)) {
            all.joinRebuilds(id, table.key());
          }
        });
    List.copyOf(all.inOurs.keySet()).forEach(all::joinCreations);
    return all.objects;
  }

  private void index(String id, ThreeWay<CatalogEntry> object) {
    if (object.ours() instanceof TableEntry table) {
      inOurs.put(table.key(), id);
    }
    if (object.theirs() instanceof TableEntry table) {
      inTheirs.put(table.key(), id);
    }
  }

  private void joinRebuilds(String id, String key) {
    Set<String> others = new LinkedHashSet<>(Arrays.asList(inOurs.get(key), inTheirs.get(key)));
    others.removeIf(other -> other == null || other.equals(id));
    // A side that kept the old table beside a new one has rebuilt nothing.
    if (others.stream()
        .allMatch(other -> object(other).base() == null && fit(object(id), object(other)))) {
      others.stream()
          .filter(other -> fit(object(id), object(other)))
          .forEach(other -> join(id, other));
    }
  }

  private void joinCreations(String key) {
    String ours = requireNonNull(inOurs.get(key));
    String theirs = inTheirs.get(key);
    if (theirs != null
        && fit(object(ours), object(theirs))
        && Stream.of(ours, theirs)
            .map(id -> object(id).base())
            .allMatch(base -> base == null || isPlaceholder.test(base))) {
      join(ours, theirs);
    }
  }

  private ThreeWay<CatalogEntry> object(String id) {
    return requireNonNull(objects.get(id));
  }

  private static boolean fit(ThreeWay<CatalogEntry> one, ThreeWay<CatalogEntry> other) {
    return (one.ours() == null || other.ours() == null)
        && (one.theirs() == null || other.theirs() == null);
  }

  private void join(String id, String otherId) {
    ThreeWay<CatalogEntry> one = object(id);
    ThreeWay<CatalogEntry> other = requireNonNull(objects.remove(otherId));
    ThreeWay<CatalogEntry> both =
        new ThreeWay<>(
            one.base() == null ? other.base() : one.base(),
            one.ours() == null ? other.ours() : one.ours(),
            one.theirs() == null ? other.theirs() : one.theirs());
    objects.put(id, both);
    index(id, both);
  }
}
