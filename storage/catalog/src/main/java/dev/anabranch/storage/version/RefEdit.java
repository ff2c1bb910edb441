package dev.anabranch.storage.version;

import dev.anabranch.storage.commit.Hash;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Changes of refs that land in one record, decided on the state that they directly follow. */
public final class RefEdit {
  private final LogState state;
  private final Map<String, LogRecord.Update> updates = new LinkedHashMap<>();
  private final Set<Hash> targets = new HashSet<>();

  RefEdit(LogState state) {
    this.state = state;
  }

  /** As they are before this edit. */
  public List<Ref> refs() {
    return RefEntries.in(state);
  }

  public Optional<Ref> find(String name) {
    return RefEntries.find(state, name);
  }

  public void set(String action, Ref ref) {
    Ref.checkName(ref.name());
    if (ref.type() != Ref.Type.REMOTE) {
      RemoteLog.requireOwnName(state, ref.name());
    }
    if (!find(ref.name()).equals(Optional.of(ref))) {
      add(RefEntries.update(action, state, ref.name(), ref));
      targets.add(ref.hash());
    }
  }

  public void drop(Ref ref) {
    add(RefEntries.update("drop", state, ref.name(), null));
  }

  public void create(Remote remote) {
    add(RemoteLog.creation(remote, state));
  }

  public void require(Remote remote) {
    RemoteLog.requirePresent(remote, state);
  }

  private void add(LogRecord.Update update) {
    updates.put(update.key(), update);
  }

  List<LogRecord.Update> updates() {
    return List.copyOf(updates.values());
  }

  /** The commits that refs are moved to. */
  Set<Hash> targets() {
    return targets;
  }

  /** Whether a branch or tag may have this name, which is not so of a remote's branches. */
  public boolean isOwnName(String name) {
    return RemoteLog.ownerOf(state, name).isEmpty();
  }

  public int size() {
    return updates.size();
  }
}
