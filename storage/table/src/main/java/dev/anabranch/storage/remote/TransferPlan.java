package dev.anabranch.storage.remote;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.commit.HashedObjects.Kind;
import dev.anabranch.storage.commit.ObjectBatch.NewObject;
import dev.anabranch.storage.commit.StoredPredicate;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.commit.Trie;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.fileio.TableFolders;
import dev.anabranch.storage.ids.ReceivedCounters;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.maintenance.ParallelSteps;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.Loads;
import dev.anabranch.storage.metadata.MetadataPointer;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.version.ArrivalLog;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.ReceivedSql;
import dev.anabranch.storage.version.VersionStore;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a transfer copies. Every missing commit travels, with its catalog, so that history is whole
 * on both sides. Its data travels if it is wanted and the source has it.
 */
final class TransferPlan {
  private static final int PREFETCHED_COMMITS = 64;

  private final Route route;
  private final VersionStore source;
  private final VersionStore target;
  private final Cargo cargo = new Cargo();
  private final StatePlanner states;
  private final Set<Hash> missing = new HashSet<>();
  private final Map<Hash, Commit> bases = new HashMap<>();
  private final Map<Hash, Boolean> retained = new HashMap<>();
  private final Set<Loads.Segment> loads = new HashSet<>();
  private final Set<String> counters = new HashSet<>();
  private final Set<String> queries = new HashSet<>();
  private final Set<String> writers = new HashSet<>();
  private @Nullable Commit lastWithData;

  /**
   * @param heads the commits that refs will name
   * @param others further commits that the target has, and should be able to read
   * @param wantsData which of the missing commits should be readable
   */
  TransferPlan(
      Route route,
      MissingCommits lacking,
      Set<Hash> heads,
      Set<Hash> others,
      Predicate<Commit> wantsData) {
    this.route = route;
    this.source = route.source().versions();
    this.target = route.target().versions();
    this.states = new StatePlanner(route, cargo);
    lacking.commits().forEach(commit -> missing.add(commit.hash()));
    TreeSet<Commit> all = new TreeSet<>(History.BY_GENERATION);
    all.addAll(lacking.commits());
    // Their rows stay behind: whoever shares a pick does not mean to share the branch that it is
    // from.
    Set<Commit> originals = lacking.originals(source, target);
    originals.forEach(commit -> missing.add(commit.hash()));
    all.addAll(originals);
    for (Hash hash : Stream.concat(lacking.boundary().stream(), others.stream()).toList()) {
      if (!missing.contains(hash)) {
        Commit known = target.commitOf(hash);
        if (target.horizon().retains(known)) {
          bases.put(hash, known);
          lastWithData = known;
        } else {
          source.findCommit(hash.hex()).ifPresent(all::add);
        }
      }
    }
    List<Commit> ordered = List.copyOf(all);
    Predicate<Commit> hasData =
        commit ->
            source.horizon().retains(commit)
                && !originals.contains(commit)
                && (heads.contains(commit.hash()) || wantsData.test(commit));
    for (int at = 0; at < ordered.size(); at++) {
      route.cancellation().check();
      if (at % PREFETCHED_COMMITS == 0 && route.source().isRemote() && ordered.size() > 1) {
        prefetch(ordered.subList(at, Math.min(ordered.size(), at + PREFETCHED_COMMITS)), hasData);
      }
      add(ordered.get(at), hasData.test(ordered.get(at)), heads.contains(ordered.get(at).hash()));
    }
  }

  private void prefetch(List<Commit> commits, Predicate<Commit> hasData) {
    List<TableEntry> changed =
        commits.stream()
            .filter(commit -> hasData.test(commit) && !commit.parents().isEmpty())
            .flatMap(
                commit -> stateOf(commit.parents().get(0)).diff(source.stateOf(commit)).stream())
            .map(Trie.Difference::after)
            .filter(TableEntry.class::isInstance)
            .map(TableEntry.class::cast)
            .toList();
    new ParallelSteps(route.source().ioPool(), route.cancellation())
        .forEach(changed, states::prefetch);
  }

  /** From the target if it has the commit, which so learns where the nodes are that stay. */
  private CatalogState stateOf(Hash hash) {
    VersionStore holder = missing.contains(hash) ? source : target;
    return holder.stateOf(holder.commitOf(hash));
  }

  private void add(Commit commit, boolean withData, boolean isHead) {
    CatalogState state = source.stateOf(commit);
    if (missing.contains(commit.hash())) {
      addDefinitions(commit, state);
    }
    if (withData && addData(commit, state, isHead)) {
      boolean writes =
          !commit.parents().isEmpty()
              && commit.parents().stream().allMatch(this::isReadable)
              && source.horizon().retainsWritesOf(commit)
              && source.horizon().retains(source.commitOf(commit.parents().get(0)))
              && states.planWrites(commit, stateOf(commit.parents().get(0)), state);
      retained.put(commit.hash(), writes || commit.parents().isEmpty());
      lastWithData = commit;
    }
    if (missing.contains(commit.hash())) {
      cargo.add(new Cargo.Packed(route.source(), Kind.COMMIT, commit.hash(), null));
    }
  }

  private boolean isReadable(Hash commit) {
    return bases.containsKey(commit) || retained.containsKey(commit);
  }

  private void addDefinitions(Commit commit, CatalogState state) {
    List<CatalogState> parents = commit.parents().stream().map(this::stateOf).toList();
    CatalogState first = parents.isEmpty() ? route.source().emptyState() : parents.get(0);
    state.forEachNodeNotIn(
        first, node -> cargo.add(new Cargo.Packed(route.source(), Kind.NODE, node, null)));
    for (Trie.Difference<CatalogEntry> difference : first.diff(state)) {
      Set<String> fresh = ReceivedCounters.countersOf(difference.after());
      if (!fresh.isEmpty()) {
        parents.forEach(
            parent -> fresh.removeAll(countersIn(parent, requireNonNull(difference.after()))));
        counters.addAll(fresh);
      }
      String sql = sqlOf(difference.after());
      if (sql != null
          && parents.stream()
              .noneMatch(
                  parent -> sql.equals(sqlOf(parent.entry(difference.key()).orElse(null))))) {
        queries.add(sql);
      }
      if (difference.after() instanceof TableEntry table) {
        writers.add(TableFolders.writerOf(keyOf(table)));
        List<Loads.Segment> earlier =
            difference.before() instanceof TableEntry old ? old.loads().segments() : List.of();
        table.loads().segments().stream().filter(one -> !earlier.contains(one)).forEach(loads::add);
      }
    }
    for (TableChange change : commit.changes()) {
      StoredPredicate.nameIn(change)
          .filter(name -> route.source().erasureLog().predicateOf(change).equals(Optional.of(name)))
          .filter(name -> route.source().commits().findPredicate(name).isPresent())
          .ifPresent(
              name -> cargo.add(new Cargo.Packed(route.source(), Kind.PREDICATE, name, null)));
    }
  }

  private static @Nullable String sqlOf(@Nullable CatalogEntry entry) {
    return entry instanceof ViewEntry view
        ? view.sql()
        : entry instanceof CheckEntry check ? check.sql() : null;
  }

  private @Nullable String queryOf(TableEntry table, Warehouse holder) {
    return holder.tables().load(table).properties().get(ReceivedSql.MATERIALIZED_QUERY);
  }

  /** Those of the same object, under whatever name. */
  private static Set<String> countersIn(CatalogState state, CatalogEntry entry) {
    Optional<? extends CatalogEntry> same =
        entry instanceof TableEntry table
            ? state.sameTable(table)
            : state.sequences().stream()
                .filter(one -> one.identity().equals(entry.identity()))
                .findAny();
    return ReceivedCounters.countersOf(same.orElse(null));
  }

  private String keyOf(TableEntry table) {
    try {
      return TableWalk.requireKey(MetadataPointer.pathOf(table), route.source());
    } catch (TableWalk.OutsideFile e) {
      throw refusal(table, e);
    }
  }

  /** Returns false if a table of the commit reads outside files. */
  private boolean addData(Commit commit, CatalogState state, boolean isHead) {
    List<CatalogState> readable =
        commit.parents().stream().filter(this::isReadable).map(this::stateOf).toList();
    CatalogState known =
        !readable.isEmpty()
            ? readable.get(0)
            : lastWithData == null ? route.source().emptyState() : stateOf(lastWithData.hash());
    for (Trie.Difference<CatalogEntry> difference : known.diff(state)) {
      if (difference.after() instanceof TableEntry table) {
        Stream.concat(Stream.of(known), readable.stream())
            .flatMap(other -> other.sameTable(table).stream())
            .forEach(states::rely);
        try {
          if (states.plan(table)) {
            Optional.ofNullable(queryOf(table, route.source()))
                .filter(sql -> !isQueryInBases(sql, table))
                .ifPresent(queries::add);
          }
        } catch (TableWalk.OutsideFile e) {
          if (isHead) {
            throw refusal(table, e);
          }
          return false;
        }
      }
    }
    return true;
  }

  private boolean isQueryInBases(String sql, TableEntry table) {
    return bases.values().stream()
        .flatMap(base -> target.stateOf(base).sameTable(table).stream())
        .anyMatch(own -> sql.equals(queryOf(own, route.target())));
  }

  private AnabranchException refusal(TableEntry table, TableWalk.OutsideFile outside) {
    return SqlState.NOT_PERMITTED.error(
        "The table %s in %s reads %s, which is outside that warehouse, so it cannot travel. No ref was changed. Copy its rows in there first, with CREATE OR REPLACE TABLE ... AS SELECT.",
        table.displayName(), route.source().location(), String.valueOf(outside.getMessage()));
  }

  Cargo cargo() {
    return cargo;
  }

  int commitCount() {
    return missing.size();
  }

  boolean makesReadable(Hash commit) {
    return retained.containsKey(commit);
  }

  boolean isEmpty() {
    return missing.isEmpty() && retained.isEmpty();
  }

  Set<Loads.Segment> loads() {
    return loads;
  }

  /** The keys of its files and flushes. */
  List<String> names() {
    return Stream.concat(cargo.files().stream().map(Cargo.Stored::key), states.flushKeys().stream())
        .toList();
  }

  /** The ids of the warehouses that wrote its files. */
  Set<String> writers() {
    Set<String> all = new HashSet<>(writers);
    cargo.files().forEach(file -> all.add(TableFolders.writerOf(file.key())));
    return all;
  }

  /** What to publish, with the objects that are not stored yet. */
  ArrivalLog.Arrival arrival(long began, List<NewObject> objects) {
    Map<Hash, Boolean> all = new HashMap<>(retained);
    if (!isEmpty()) {
      // What a commit changed is read against its parent.
      bases.keySet().forEach(base -> all.put(base, false));
    }
    LogState sourceLog = route.source().tables().ids().logState();
    return new ArrivalLog.Arrival(
        began,
        objects,
        isEmpty() ? Set.of() : Set.copyOf(bases.values()),
        all,
        state -> {
          Map<String, @Nullable String> values = states.flushValues(state);
          values.putAll(ReceivedCounters.notes(counters, sourceLog, state));
          queries.forEach(sql -> values.put(ReceivedSql.keyOf(sql), ""));
          return values;
        });
  }
}
