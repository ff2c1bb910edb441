package dev.anabranch.database.merge;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.syntax.Versioning.Policy;
import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.merge.MergeRules.Resolution;
import dev.anabranch.database.merge.rebuild.Rebuilds;
import dev.anabranch.database.merge.shape.Conflict;
import dev.anabranch.database.merge.shape.ThreeWay;
import dev.anabranch.database.merge.side.SideHistories;
import dev.anabranch.database.merge.table.CatchUp;
import dev.anabranch.database.merge.table.TableVersions;
import dev.anabranch.storage.iceberg.TableWorkspace;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a merge has merged so far, and their files. When the target moves, an object
 * that it left alone keeps its result, and a table that it wrote to {@linkplain CatchUp catches up}
 * if it can. Any other is merged again.
 */
final class MergedObjects {
  private final MergeContext context;
  private final Map<String, Merged> byIdentity = new HashMap<>();
  private final Set<List<@Nullable CatalogEntry>> validReplacements = new HashSet<>();

  /** Either {@code resolution} or {@code conflict} is null. */
  private record Merged(
      ThreeWay<CatalogEntry> object,
      Policy policy,
      @Nullable Resolution resolution,
      @Nullable Conflict conflict,
      List<TableWorkspace> files) {
    Resolution get() {
      if (resolution == null) {
        throw requireNonNull(conflict);
      }
      return resolution;
    }

    void discard() {
      files.forEach(TableWorkspace::discard);
    }
  }

  MergedObjects(MergeContext context) {
    this.context = context;
  }

  /** Runs one merge with the rules. {@code since} is null if nothing may be reused. */
  CatalogMerge.Outcome merge(
      Function<MergeRules, CatalogMerge.Outcome> merge,
      Policies policies,
      SideHistories histories,
      Supplier<TableWorkspace> workspaces,
      @Nullable NewCommits since) {
    if (since == null) {
      discard();
    }
    Rules rules = new Rules(policies, histories, workspaces, since);
    CatalogMerge.Outcome outcome = merge.apply(rules);
    List.copyOf(byIdentity.keySet()).stream()
        .filter(identity -> !rules.visited.contains(identity))
        .forEach(identity -> requireNonNull(byIdentity.remove(identity)).discard());
    return outcome;
  }

  /** Deletes all the files. Never call it once a commit may name them. */
  void discard() {
    byIdentity.values().forEach(Merged::discard);
    byIdentity.clear();
  }

  private final class Rules extends LineageRules {
    private final Policies policies;
    private final SideHistories histories;
    private final Supplier<TableWorkspace> workspaces;
    private final @Nullable NewCommits since;
    private final Set<String> visited = new HashSet<>();

    Rules(
        Policies policies,
        SideHistories histories,
        Supplier<TableWorkspace> workspaces,
        @Nullable NewCommits since) {
      super(context.tables());
      this.policies = policies;
      this.histories = histories;
      this.workspaces = workspaces;
      this.since = since;
    }

    @Override
    public Policy policy(ThreeWay<CatalogEntry> object) {
      return policies.apply(object);
    }

    @Override
    public void checkReplacement(@Nullable CatalogEntry ours, @Nullable CatalogEntry successor) {
      List<@Nullable CatalogEntry> replacement = Arrays.asList(ours, successor);
      if (!validReplacements.contains(replacement)) {
        BranchRules.checkArrivals(ours, successor, context);
        validReplacements.add(replacement);
      }
    }

    @Override
    public Resolution resolve(ThreeWay<CatalogEntry> object) {
      String identity = object.present().findFirst().orElseThrow().identity();
      visited.add(identity);
      Merged earlier = byIdentity.get(identity);
      if (earlier != null && since != null && earlier.policy() == policy(object)) {
        if (earlier.object().equals(object)
            && object.present().map(CatalogEntry::identity).noneMatch(since.tables()::contains)) {
          return earlier.get();
        }
        Optional<Merged> caughtUp = catchUp(earlier, object);
        if (caughtUp.isPresent()) {
          byIdentity.put(identity, caughtUp.get());
          return caughtUp.get().get();
        }
      }
      Optional.ofNullable(byIdentity.remove(identity)).ifPresent(Merged::discard);
      Merged merged = mergeAnew(object);
      byIdentity.put(identity, merged);
      return merged.get();
    }

    private Merged mergeAnew(ThreeWay<CatalogEntry> object) {
      return attempt(
          object,
          List.of(),
          workspace -> new BranchRules(policies, histories, workspace, context).resolve(object));
    }

    private Optional<Merged> catchUp(Merged earlier, ThreeWay<CatalogEntry> object) {
      Resolution result = earlier.resolution();
      if (result == null
          || !(isTable(result.entry()) && result.entry() instanceof TableEntry merged)
          || !(isTable(object.ours()) && object.ours() instanceof TableEntry later)
          || earlier.object().present().filter(MergedObjects::isTable).count() < 3
          || Rebuilds.concern(earlier.object())
          || Rebuilds.concern(object)) {
        return Optional.empty();
      }
      Tables tables = context.tables();
      CatchUp catchUp =
          new CatchUp(
              TableVersions.load(earlier.object(), tables),
              tables.load(merged),
              tables.load(later),
              context);
      if (!catchUp.isExact(() -> histories.of(later))) {
        return Optional.empty();
      }
      // A conflict is left to a new merge, which words it for the whole of the two sides.
      return Optional.of(
              attempt(
                  object,
                  earlier.files(),
                  workspace ->
                      merged.equals(earlier.object().ours())
                          ? Resolution.of(later)
                          : new Resolution(
                              catchUp.run(workspace), catchUp.changes(result.changes()))))
          .filter(attempt -> attempt.resolution() != null);
    }

    /** The result may use the files {@code inherited}, besides those that it writes. */
    private Merged attempt(
        ThreeWay<CatalogEntry> object,
        List<TableWorkspace> inherited,
        Function<TableWorkspace, Resolution> merge) {
      TableWorkspace workspace = workspaces.get();
      try {
        List<TableWorkspace> files =
            Stream.concat(inherited.stream(), Stream.of(workspace)).toList();
        return new Merged(object, policy(object), merge.apply(workspace), null, files);
      } catch (Conflict conflict) {
        workspace.discard();
        return new Merged(object, policy(object), null, conflict, List.of());
      } catch (RuntimeException e) {
        workspace.discard();
        throw e;
      }
    }
  }

  private static boolean isTable(@Nullable CatalogEntry entry) {
    return entry instanceof TableEntry && !MergeBase.isPlaceholder(entry);
  }
}
