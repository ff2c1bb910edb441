package dev.anabranch.database.merge;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.context.CatalogReads;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.type.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the views that a merge would break. A view is stored as text, so it is bound to see whether
 * it works. Only views that arrive, or that mention something whose definition changes, are bound.
 */
final class BrokenViews {
  /** A view that worked on a side, and why it no longer would. */
  record Broken(ViewEntry view, Conflict conflict) {
    boolean mayRead(Broken other) {
      return !view.equals(other.view) && Parser.mayName(view.sql(), other.view.name());
    }
  }

  private final String target;
  private final CatalogState ours;
  private final CatalogState theirs;
  private final Map<ViewEntry, CatalogReads> working;
  private final MergeContext context;

  /** {@code working} has the views that worked in an earlier state, and what they read there. */
  BrokenViews(
      String target,
      CatalogState ours,
      CatalogState theirs,
      Map<ViewEntry, CatalogReads> working,
      MergeContext context) {
    this.working = working;
    this.target = target;
    this.ours = ours;
    this.theirs = theirs;
    this.context = context;
  }

  /** Views that read an {@code unresolved} object are left out: its definition is not known yet. */
  List<Broken> in(CatalogState merged, List<CatalogEntry> unresolved) {
    Set<ViewEntry> suspects = new LinkedHashSet<>();
    List<CatalogEntry> redefined = new ArrayList<>();
    for (Trie.Difference<CatalogEntry> difference : ours.diff(merged)) {
      if (difference.after() instanceof ViewEntry view) {
        suspects.add(view);
      }
      if (difference.before() instanceof RelationEntry old
          && !readsAlike(old, difference.after())) {
        redefined.add(old);
      }
    }
    // Listing the views reads the whole catalog, so a merge that changes only rows skips it.
    if (!redefined.isEmpty() || (!suspects.isEmpty() && !unresolved.isEmpty())) {
      List<ViewEntry> views = merged.entries(ViewEntry.class);
      suspects.addAll(dependentsOf(redefined, views));
      suspects.removeAll(dependentsOf(unresolved, views));
    }
    return suspects.stream()
        .filter(view -> view.foreign() == null && !unresolved.contains(view))
        .flatMap(view -> checkView(view, merged).stream())
        .toList();
  }

  private boolean readsAlike(RelationEntry before, @Nullable CatalogEntry after) {
    if (!(before instanceof TableEntry old && after instanceof TableEntry table)) {
      return false;
    }
    Tables tables = context.tables();
    return old.definition().lengths().equals(table.definition().lengths())
        && old.definition().subtypes().equals(table.definition().subtypes())
        && tables.load(old).schema().sameSchema(tables.load(table).schema());
  }

  /** The views that may read one of the objects, directly or through other views. */
  private static Set<ViewEntry> dependentsOf(List<CatalogEntry> objects, List<ViewEntry> views) {
    Set<ViewEntry> found = new LinkedHashSet<>();
    Deque<CatalogEntry> waiting = new ArrayDeque<>(objects);
    while (!waiting.isEmpty()) {
      String name = waiting.remove().name();
      for (ViewEntry view : views) {
        if (Parser.mayName(view.sql(), name) && found.add(view)) {
          waiting.add(view);
        }
      }
    }
    return found;
  }

  private Optional<Broken> checkView(ViewEntry view, CatalogState merged) {
    CatalogReads known = working.get(view);
    if (known != null && known.holdIn(merged)) {
      return Optional.empty();
    }
    CatalogReads reads = new CatalogReads(merged);
    CatalogState watched = reads.watched();
    AnabranchException error =
        bindingError(view, watched, context.withBranchState(target, watched));
    if (error == null) {
      working.put(view, reads);
    }
    if (error == null || !(worksIn(ours, view) || worksIn(theirs, view))) {
      return Optional.empty();
    }
    if (!error.state().code().matches("(42|22|0A).*")) {
      // Not an error in the view's SQL. An I/O failure, say, must not be reported as a conflict.
      throw error;
    }
    Throwable inQuery = Objects.requireNonNullElse(error.getCause(), error);
    String why = String.valueOf(inQuery.getMessage()).replaceFirst("\\.$", "");
    return Optional.of(
        new Broken(
            view,
            new Conflict("the view would no longer work: " + why, Conflict.Kind.BROKEN_VIEW)));
  }

  private boolean worksIn(CatalogState side, ViewEntry view) {
    return side.entry(view.key()).orElse(null) instanceof ViewEntry
        && bindingError(view, side, context) == null;
  }

  private @Nullable AnabranchException bindingError(
      ViewEntry view, CatalogState state, MergeContext run) {
    try {
      run.bindStored("SELECT * FROM " + Names.quote(view.name()), view.schema(), target, state);
      return null;
    } catch (AnabranchException e) {
      context.evaluation().cancellation().check();
      return e;
    }
  }
}
