package dev.anabranch.database.erase;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.version.ErasureLog;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The versions of the table in the heads and merge bases of one moment. */
final class RetainedVersions {
  private final ErasureLog.Scope scope;
  private final Map<Commit, Map<TableEntry, StoredVersion>> byCommit = new LinkedHashMap<>();
  private final Map<Commit, List<TableEntry>> namesakes = new LinkedHashMap<>();

  RetainedVersions(
      ErasureLog.Scope scope,
      TableFamily family,
      VersionStore versions,
      Function<TableEntry, StoredVersion> open) {
    this.scope = scope;
    Map<TableEntry, StoredVersion> opened = new HashMap<>();
    family
        .follow(scope.graph(), versions)
        .forEach(
            (commit, tables) -> {
              Map<TableEntry, StoredVersion> own = new LinkedHashMap<>();
              tables.stream()
                  .filter(family::includes)
                  .forEach(entry -> own.put(entry, opened.computeIfAbsent(entry, open)));
              byCommit.put(commit, own);
              namesakes.put(commit, tables.stream().filter(family::isNamesake).toList());
            });
    all().forEach(StoredVersion::reset);
  }

  ErasureLog.Scope scope() {
    return scope;
  }

  /** Newest first. */
  Set<Commit> commits() {
    return byCommit.keySet();
  }

  /** Usually one. In the middle of a swap, a commit has the table twice. */
  Map<TableEntry, StoredVersion> in(Commit commit) {
    return requireNonNull(byCommit.get(commit));
  }

  /** Newest first. */
  List<StoredVersion> all() {
    return byCommit.values().stream().flatMap(some -> some.values().stream()).distinct().toList();
  }

  /** Each version with each that it directly descends from. */
  Set<List<StoredVersion>> descents() {
    Set<List<StoredVersion>> pairs = new HashSet<>();
    scope
        .graph()
        .parents()
        .forEach(
            (commit, parents) -> {
              for (StoredVersion later : in(commit).values()) {
                parents.forEach(
                    parent ->
                        in(parent).values().forEach(earlier -> pairs.add(List.of(earlier, later))));
              }
            });
    return pairs;
  }

  List<TableEntry> namesakesIn(Commit commit) {
    return requireNonNull(namesakes.get(commit));
  }

  List<Ref> refsAt(Commit commit) {
    return scope.refs().stream().filter(ref -> ref.hash().equals(commit.hash())).toList();
  }

  /** What the answer calls a commit: once for each of its refs. */
  List<String> placesOf(Commit commit) {
    List<String> refs =
        refsAt(commit).stream().map(ref -> ref.type().noun() + " " + ref.name()).toList();
    return refs.isEmpty() ? List.of("merge base " + commit.hash().abbreviated()) : refs;
  }
}
