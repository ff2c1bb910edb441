package dev.anabranch.database.resolve;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.At;
import dev.anabranch.compiler.translate.scope.TranslatedQuery;
import dev.anabranch.database.definition.SchemaDiff;
import dev.anabranch.database.diff.TableDiff;
import dev.anabranch.database.history.TableBlame;
import dev.anabranch.database.history.TableChanges;
import dev.anabranch.database.history.trail.Point;
import dev.anabranch.database.merge.MergeConflicts;
import dev.anabranch.database.system.FileTables;
import dev.anabranch.database.system.HistoryTables;
import dev.anabranch.database.transaction.ReadScope;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.access.TableHistory;
import dev.anabranch.storage.access.TableState;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.lineage.TableLineage;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The table functions, such as {@code table_diff} and {@code read_csv}. */
final class CatalogFunctions {
  private static final List<String> NAMES =
      List.of(
          "read_parquet",
          "read_arrow",
          "read_csv",
          "read_json",
          "table_diff",
          "schema_diff",
          "table_changes",
          "table_blame",
          "merge_conflicts",
          "table_history",
          "table_snapshot",
          "table_files",
          "table_partitions",
          "table_manifests");

  private static final Pattern KEY_COLUMN = Pattern.compile("\"((?:[^\"]|\"\")+)\"|[^,\\s][^,]*");

  private final NameContext context;
  private final NameResolver scope;

  CatalogFunctions(NameContext context, NameResolver scope) {
    this.context = context;
    this.scope = scope;
  }

  Plan call(String name, List<@Nullable Object> arguments, @Nullable At at) {
    return name.equals("table_diff")
        ? tableDiff(withKey(name, arguments, "table", "from", "to"), at)
        : TranslatedQuery.scan(source(name, arguments, at));
  }

  private RowSource source(String name, List<@Nullable Object> arguments, @Nullable At at) {
    return switch (name) {
      case "read_parquet", "read_arrow", "read_csv", "read_json" -> readFiles(name, arguments, at);
      case "merge_conflicts" ->
          mergeConflicts(withKey(name, arguments, "table", "source", "target"), at);
      case "schema_diff" -> schemaDiff(texts(name, arguments, "from", "to"), at);
      case "table_changes" -> tableChanges(arguments, at);
      case "table_blame" -> tableBlame(texts(name, arguments, "table").get(0), at);
      case "table_history" -> HistoryTables.history(history(name, arguments, at, false));
      case "table_snapshot", "table_snapshots" ->
          HistoryTables.snapshots(history(name, arguments, at, true));
      case "table_files" -> files(name, arguments, at, FileTables::files);
      case "table_partitions" -> files(name, arguments, at, FileTables::partitions);
      case "table_manifests" -> files(name, arguments, at, FileTables::manifests);
      default ->
          throw SqlState.UNKNOWN_FUNCTION.error(
              "There is no table function '%s'.%s", name, Suggestions.didYouMean(name, NAMES));
    };
  }

  /**
   * The name is that at the second ref, or else at the first: the table may have been renamed,
   * created or dropped.
   */
  private Plan tableDiff(List<String> arguments, @Nullable At at) {
    refuse(at, "table_diff");
    List<String> path = path(arguments.get(0));
    ResolvedName from = scope.locate(path, At.Ref.named(arguments.get(1)));
    ResolvedName to = scope.locate(path, At.Ref.named(arguments.get(2)));
    TableEntry before = from.relation().orElse(null) instanceof TableEntry table ? table : null;
    TableEntry after = to.relation().orElse(null) instanceof TableEntry table ? table : null;
    if (after != null) {
      before = counterpart(after, to, from);
    } else {
      before = before == null ? to.requireTable() : before;
      after = counterpart(before, from, to);
    }
    context.transaction().recordRead(from.revision(), before == null ? from.key() : before.key());
    context.transaction().recordRead(to.revision(), after == null ? to.key() : after.key());
    return TableDiff.plan(before, after, keyIn(arguments), context.queries());
  }

  private RowSource tableBlame(String table, @Nullable At at) {
    ResolvedName place = scope.locate(path(table), NameResolver.withoutSnapshot(at));
    return TableBlame.of(
        place.requireTable(), place.head(context.transaction()), context.queries());
  }

  private RowSource tableChanges(List<@Nullable Object> arguments, @Nullable At at) {
    if (arguments.isEmpty()
        || arguments.size() > 3
        || !arguments.stream().allMatch(String.class::isInstance)) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "Call it as table_changes('table' [, 'from' [, 'to']]).");
    }
    List<String> texts = arguments.stream().map(String::valueOf).toList();
    List<String> path = path(texts.get(0));
    if (texts.size() == 3) {
      refuse(at, "table_changes with both 'from' and 'to'");
    }
    ResolvedName to =
        scope.locate(
            path,
            texts.size() == 3 ? At.Ref.named(texts.get(2)) : NameResolver.withoutSnapshot(at));
    Point head = to.head(context.transaction());
    if (texts.size() == 1) {
      return TableChanges.of(to.requireTable().key(), null, head, context.queries());
    }
    ResolvedName from = scope.locate(path, At.Ref.named(texts.get(1)));
    Point start = from.head(context.transaction());
    // As in table_diff, a table that has been renamed or dropped may be given by its old name.
    boolean byOldName =
        to.relation().isEmpty() && from.relation().orElse(null) instanceof TableEntry;
    String key = (byOldName ? from : to).requireTable().key();
    if (start.uncommitted()
        && !start.state().diff(Point.of(start.commit(), context.versions()).state()).isEmpty()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "Changes are listed from a commit on, and this transaction has written to %s. Give a commit's hash.",
          from.revision());
    }
    return TableChanges.of(key, start.commit(), head, context.queries());
  }

  private @Nullable TableEntry counterpart(
      TableEntry table, ResolvedName home, ResolvedName other) {
    TableEntry found = TableLineage.counterpart(table, home.state(), other.state()).orElse(null);
    if (found == null || !found.key().equals(table.key())) {
      context.transaction().recordListing(other.revision());
    }
    return found;
  }

  /** The arguments, which may be followed by names of key columns. */
  private static List<String> withKey(
      String function, List<@Nullable Object> arguments, String... names) {
    if (arguments.size() < names.length || !arguments.stream().allMatch(String.class::isInstance)) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "Call it as %s('%s' [, 'key column, ...']).", function, String.join("', '", names));
    }
    return arguments.stream().map(String::valueOf).toList();
  }

  /** The names after the third argument. Each may list several, and quote them as SQL does. */
  private static List<String> keyIn(List<String> arguments) {
    return arguments.stream()
        .skip(3)
        .flatMap(list -> KEY_COLUMN.matcher(list).results())
        .map(
            name ->
                name.group(1) == null ? name.group().strip() : name.group(1).replace("\"\"", "\""))
        .toList();
  }

  private RowSource readFiles(String function, List<@Nullable Object> arguments, @Nullable At at) {
    refuse(at, function);
    scope.requireFileAccess();
    return context.fileFunctions().read(function, arguments, context.queries());
  }

  private RowSource mergeConflicts(List<String> arguments, @Nullable At at) {
    refuse(at, "merge_conflicts");
    Revision source = context.transaction().revision(arguments.get(1));
    Revision target = context.transaction().revision(arguments.get(2));
    ResolvedName place = scope.at(target).locate(path(arguments.get(0)), null);
    return MergeConflicts.of(
        context.queries(),
        place.schema(),
        place.name(),
        keyIn(arguments),
        context.transaction().headOf(source),
        context.transaction().headOf(target));
  }

  private RowSource schemaDiff(List<String> refs, @Nullable At at) {
    refuse(at, "schema_diff");
    List<Revision> sides = refs.stream().map(ref -> scope.revision(At.Ref.named(ref))).toList();
    sides.forEach(context.transaction()::recordListing);
    return new SchemaDiff(sides.get(0).state(), sides.get(1).state(), context.queries().tables())
        .rows();
  }

  private RowSource files(
      String function,
      List<@Nullable Object> arguments,
      @Nullable At at,
      Function<FileTables, RowSource> listing) {
    return context.tableFiles().list(scope.table(place(function, arguments, at), at), listing);
  }

  /** With {@code flush}, the newest snapshot gets a manifest list. */
  private TableHistory history(
      String function, List<@Nullable Object> arguments, @Nullable At at, boolean flush) {
    ResolvedName place = place(function, arguments, at);
    TableState table = scope.table(place, at);
    if (flush) {
      context.tableFiles().flush(table);
    }
    // A snapshot that the transaction wrote is in no commit yet.
    return at instanceof At.Snapshot && table.isCommitted(context.versions())
        ? context
            .transaction()
            .revision(table.commit())
            .catalog()
            .history(table.table().entry(), List.of())
        : place.history();
  }

  private ResolvedName place(String function, List<@Nullable Object> arguments, @Nullable At at) {
    ResolvedName place = scope.locate(path(texts(function, arguments, "table").get(0)), at);
    context.transaction().recordRead(place.revision(), ReadScope.FILES, place.key());
    return place;
  }

  /**
   * Splits a table's name into its parts. Text that does not parse, such as the keyword {@code
   * order}, is split at its dots.
   */
  private static List<String> path(String text) {
    try {
      return Parser.path(text);
    } catch (AnabranchException notSql) {
      return List.of(text.split("\\.", -1));
    }
  }

  private static List<String> texts(
      String function, List<@Nullable Object> arguments, String... names) {
    if (arguments.size() != names.length
        || !arguments.stream().allMatch(String.class::isInstance)) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "Call it as %s('%s').", function, String.join("', '", names));
    }
    return arguments.stream().map(String::valueOf).toList();
  }

  private static void refuse(@Nullable At at, String function) {
    if (at != null) {
      throw SqlState.SYNTAX_ERROR.error("%s takes no AT clause.", function);
    }
  }
}
