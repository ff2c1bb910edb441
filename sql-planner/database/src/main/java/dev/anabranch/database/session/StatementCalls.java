package dev.anabranch.database.session;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.resolve.LockTarget;
import dev.anabranch.database.resolve.NameResolver;
import dev.anabranch.database.rowlock.LockedRows;
import dev.anabranch.database.sequence.SequenceCalls;
import dev.anabranch.database.setting.SettingNames;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.engine.function.SessionCalls;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.vector.Batch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One statement's side of the functions that need its session. Its threads take turns here. */
final class StatementCalls implements SessionCalls, SequenceCalls.Host {
  private final StatementRun run;
  private final SessionScope scope;
  private @Nullable SequenceCalls sequences;
  private @Nullable Map<String, LockedRows> claims;

  /** Where the statement writes, and so where its defaults look for their sequences. */
  private List<Revision> targets = List.of();

  StatementCalls(StatementRun run, SessionScope scope) {
    this.run = run;
    this.scope = scope;
  }

  synchronized void writesTo(List<Revision> revisions) {
    targets = revisions;
  }

  private SequenceCalls sequences() {
    if (sequences == null) {
      sequences = new SequenceCalls(this, scope.drawn());
    }
    return sequences;
  }

  @Override
  public List<NameResolver> resolvers() {
    List<NameResolver> resolvers = new ArrayList<>();
    targets.stream()
        .filter(Revision::isVersioned)
        .forEach(target -> resolvers.add(run.names().at(target)));
    resolvers.add(run.names());
    return resolvers;
  }

  /** Drawing a value changes no branch, so it is no write to a second one. */
  @Override
  public void requireWritable(Revision revision) {
    if (!revision.isTemporary()) {
      scope.defaults().requireWritable();
      revision.catalog().requireWritable();
    }
  }

  @Override
  public boolean hasSeveralBranches() {
    return run.hasSeveralBranches();
  }

  @Override
  public Counters counters() {
    return run.counters();
  }

  @Override
  public synchronized long[] nextValues(String sequence, int count) {
    return sequences().next(sequence, count);
  }

  @Override
  public synchronized long currentValue(@Nullable String sequence) {
    return sequences().current(sequence);
  }

  @Override
  public synchronized void setValue(String sequence, long value, boolean called) {
    sequences().set(sequence, value, called);
  }

  @Override
  public synchronized void drew(String counter, long value, int count) {
    sequences().drew(counter, value, count);
  }

  @Override
  public synchronized @Nullable String sequenceOf(String table, String column) {
    return sequences().behind(table, column);
  }

  @Override
  public synchronized @Nullable String setting(String name, boolean mayBeUnknown) {
    return scope.settings().show(name, mayBeUnknown);
  }

  @Override
  public synchronized String set(String name, String value, boolean local) {
    scope.settings().set(name, SettingNames.valuesIn(SettingNames.plain(name), value), local);
    return requireNonNull(scope.settings().show(name, false));
  }

  @Override
  public synchronized void claimRows(String request, Batch keys) {
    lockedRows(request).claim(keys);
  }

  @Override
  public synchronized boolean[] areFree(String request, Batch keys) {
    return lockedRows(request).areFree(keys);
  }

  private LockedRows lockedRows(String request) {
    if (claims == null) {
      claims = new LinkedHashMap<>();
    }
    return claims.computeIfAbsent(
        request,
        first -> {
          LockTarget target = LockTarget.parse(request);
          Revision branch = run.revision(target.ref().isEmpty() ? run.ref() : target.ref());
          run.requireWritable(branch);
          TableEntry table = (TableEntry) branch.state().entry(target.table()).orElseThrow();
          return new LockedRows(
              branch, table, target.mode(), target.waiting(), scope.resources().locks());
        });
  }

  /** Stages what the calls have left for the statement's end. */
  synchronized void finish() {
    if (sequences != null) {
      sequences.finish(run.transaction());
    }
    if (claims != null) {
      claims.values().forEach(rows -> rows.lock(run.transaction(), WritePlans.resources(run)));
      claims = null;
    }
  }
}
