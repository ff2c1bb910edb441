package dev.anabranch.database.erase;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.commit.StoredPredicate;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What users have written into objects that are never deleted: commits, catalogs, load histories
 * and the reflog. An erasure cannot change them, so it says which of them hold an erased text.
 */
final class LastingTexts {
  /** A shorter text tells nothing of anybody, and is in many others by chance. */
  private static final int SHORTEST = 3;

  /** A long history repeats its messages. */
  private static final int MOST_PLACES = 20;

  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  /** Each text, and where it was met. */
  private final Map<String, Set<String>> places = new HashMap<>();

  private final Set<String> words = new HashSet<>();
  private final Set<Hash> received = new HashSet<>();
  private final Set<String> pushers = new TreeSet<>();

  /** By table id, the sources whose loads have recorded the value of a cursor. */
  private final Map<String, Set<String>> cursors = new HashMap<>();

  /** The changes that hold their predicates, as in format 1, and their commits. */
  private final Map<TableChange, Set<Hash>> predicates = new HashMap<>();

  /** Reads every commit that a ref has ever had, and tells the family of each change. */
  static LastingTexts of(VersionStore versions, TableFamily family) {
    LastingTexts texts = new LastingTexts();
    versions
        .reflog()
        .forEach(
            change -> {
              if (change.from() == null) {
                texts.add(
                    change.name(),
                    "the name of the "
                        + change.type().noun()
                        + " created in log record "
                        + change.number());
              }
              if (change.action().equals("push") && change.type() != Ref.Type.REMOTE) {
                texts.pushers.add(change.author());
              }
              Hash made = change.madeCommit();
              if (made != null) {
                texts.add(versions.commitOf(made), versions, family);
              } else if (change.to() != null && versions.hasReceived()) {
                texts.addReceived(change.to(), versions, family);
              }
            });
    return texts;
  }

  /** One line of the reflog may have brought many commits. */
  private void addReceived(Hash head, VersionStore versions, TableFamily family) {
    Deque<Hash> open = new ArrayDeque<>(List.of(head));
    while (!open.isEmpty()) {
      Commit commit = versions.commitOf(open.pop());
      if (commit.began() == Commit.RECEIVED
          && !commit.parents().isEmpty()
          && received.add(commit.hash())) {
        add(commit, versions, family);
        open.addAll(commit.parents());
      }
    }
  }

  /** The users who have pushed to this warehouse. */
  Set<String> pushers() {
    return pushers;
  }

  private void add(Commit commit, VersionStore versions, TableFamily family) {
    for (TableLineage.Pair pair :
        TableLineage.pairs(
            versions.stateOf(versions.commitOf(commit.parents().get(0))),
            versions.stateOf(commit))) {
      family.note(pair);
      add(pair);
    }
    add(commit.message(), "the message of commit " + commit.hash().abbreviated());
    for (TableChange change : commit.changes()) {
      if (change.predicate() != null && StoredPredicate.nameIn(change).isEmpty()) {
        predicates.computeIfAbsent(change, first -> new LinkedHashSet<>()).add(commit.hash());
      }
    }
  }

  private void add(TableLineage.Pair pair) {
    if (pair.after() instanceof TableEntry table) {
      TableEntry old = pair.before() instanceof TableEntry before ? before : null;
      if (old == null || !old.definition().equals(table.definition())) {
        addDefinition(table.definition(), table);
      }
      addLoads(table, table.loads().recent());
    } else if (pair.after() != null) {
      addDefinition(pair.after(), pair.after());
    }
  }

  /** Only the values in its JSON are the user's. */
  private void addDefinition(Object definition, CatalogEntry entry) {
    Json.textsIn(definition).forEach(text -> add(text, "a definition of " + entry.displayName()));
  }

  void addLoads(TableEntry table, Map<String, Load> loads) {
    loads.forEach(
        (source, load) -> {
          add(source, "the load history of " + table.displayName());
          if (load.kind() == Load.Kind.CURSOR) {
            cursors.computeIfAbsent(table.id(), first -> new TreeSet<>()).add(source);
          }
        });
  }

  private void add(String text, String place) {
    Set<String> known = places.computeIfAbsent(text, first -> new LinkedHashSet<>());
    if (known.isEmpty()) {
      wordsOf(text).forEach(words::add);
    }
    known.add(
        known.size() < MOST_PLACES || known.contains(place)
            ? place
            : "more places like " + known.iterator().next());
  }

  private static Stream<String> wordsOf(String text) {
    return WORD.matcher(text).results().map(MatchResult::group);
  }

  Map<TableChange, Set<Hash>> inlinePredicates() {
    return predicates;
  }

  Set<String> cursorSourcesOf(String tableId) {
    return cursors.getOrDefault(tableId, Set.of());
  }

  /**
   * The places that quote one of {@code suspects} or a text of an erased row, unless a remaining
   * row has that too.
   */
  Set<String> quoting(RetainedVersions versions, Set<String> suspects, QueryContext context) {
    Set<String> quoted = new HashSet<>(suspects);
    quoted.removeIf(text -> !mayQuote(text));
    for (StoredVersion version : versions.all()) {
      LocatedRows rows = version.erasedRows();
      forEachText(
          rows,
          Exprs.TRUE,
          context,
          text -> {
            if (mayQuote(text)) {
              quoted.add(text);
            }
          });
    }
    for (StoredVersion version : versions.all()) {
      if (!quoted.isEmpty()) {
        LocatedRows rows = version.remainingRows();
        List<Object> wanted = List.copyOf(quoted);
        forEachText(
            rows,
            Exprs.or(
                textsOf(rows).stream()
                    .<Expr>map(column -> new Expr.In(column, wanted, false))
                    .toList()),
            context,
            quoted::remove);
      }
    }
    Set<String> found = new TreeSet<>();
    // SQL doubles the quotes in a text.
    List<String> spellings =
        quoted.stream()
            .flatMap(value -> Stream.of(value, value.replace("'", "''")))
            .distinct()
            .toList();
    places.forEach(
        (text, where) -> {
          if (spellings.stream().anyMatch(text::contains)) {
            found.addAll(where);
          }
        });
    return found;
  }

  private boolean mayQuote(String text) {
    return text.length() >= SHORTEST
        && wordsOf(text).allMatch(words::contains)
        && wordsOf(text).findAny().isPresent();
  }

  private static List<Column> textsOf(LocatedRows rows) {
    return rows.values().stream()
        .filter(column -> column.type().kind() == TypeKind.VARCHAR)
        .toList();
  }

  private static void forEachText(
      LocatedRows rows, Expr test, QueryContext context, Consumer<String> action) {
    StoredVersion.forEach(
        rows.in(new Plan.Filter(rows.plan(), test)),
        textsOf(rows),
        context,
        (batch, row) -> {
          for (int column = TableSource.HIDDEN_FIELDS.size();
              column < batch.columns().length;
              column++) {
            if (Values.get(batch.column(column), row) instanceof String text) {
              action.accept(text);
            }
          }
        });
  }
}
