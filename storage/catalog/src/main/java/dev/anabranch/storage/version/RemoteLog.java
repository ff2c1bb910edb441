package dev.anabranch.storage.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.commit.Json;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.error.Suggestions;
import dev.anabranch.storage.log.LogRecord;
import dev.anabranch.storage.log.LogState;
import dev.anabranch.storage.log.NumberedLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The remotes that the log names. */
public record RemoteLog(NumberedLog log) {
  private static final String KEYS = "remote/";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,63}");

  /** By name. */
  public List<Remote> all() {
    return log.latest().values().startingWith(KEYS).values().stream()
        .map(RemoteLog::parse)
        .toList();
  }

  private static Remote parse(String value) {
    return Json.read(value.getBytes(UTF_8), Remote.class, "of the log's key " + KEYS);
  }

  public Optional<Remote> find(String name) {
    return log.latest().values().get(KEYS + name).map(RemoteLog::parse);
  }

  public Remote get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_OBJECT.error(
                    "There is no remote named '%s'.%s CREATE REMOTE names one, and SHOW REMOTES lists them.",
                    name, Suggestions.didYouMean(name, all().stream().map(Remote::name).toList())));
  }

  public void create(Remote remote) {
    log.appendAll(Cancellation.current(), state -> List.of(creation(remote, state)));
  }

  static LogRecord.Update creation(Remote remote, LogState state) {
    String name = remote.name();
    if (!NAME.matcher(name).matches()) {
      throw SqlState.INVALID_NAME.error(
          "'%s' cannot name a remote: a name has up to 63 letters, digits, dashes and underscores.",
          name);
    }
    if (state.values().get(KEYS + name).isPresent()) {
      throw SqlState.DUPLICATE_OBJECT.error(
          "There is already a remote named '%s'. Choose another name, or DROP REMOTE first.", name);
    }
    for (Ref ref : RefEntries.in(state)) {
      if (ref.name().startsWith(remote.refOf(""))) {
        throw SqlState.DUPLICATE_OBJECT.error(
            "The %s '%s' has a name that the remote's branches would get. Give the remote another name.",
            ref.type().noun(), ref.name());
      }
    }
    return new LogRecord.Update("create", KEYS + name, null, new String(Json.write(remote), UTF_8));
  }

  /** Fails unless the state still has this very remote. */
  static void requirePresent(Remote remote, LogState state) {
    if (state
        .values()
        .get(KEYS + remote.name())
        .map(RemoteLog::parse)
        .filter(remote::equals)
        .isEmpty()) {
      throw SqlState.LOST_RACE.error("The remote '%s' was dropped meanwhile.", remote.name());
    }
  }

  /** Drops it with its branches. Returns false if there is none. */
  public boolean drop(String name) {
    return !log.appendAll(Cancellation.current(), state -> removals(name, state)).isEmpty();
  }

  private static List<LogRecord.Update> removals(String name, LogState state) {
    String value = state.values().get(KEYS + name).orElse(null);
    List<LogRecord.Update> updates = new ArrayList<>();
    if (value != null) {
      updates.add(new LogRecord.Update("drop", KEYS + name, value, null));
      RefEntries.in(state).stream()
          .filter(parse(value)::owns)
          .forEach(ref -> updates.add(RefEntries.update("drop", state, ref.name(), null)));
    }
    return updates;
  }

  /** Refuses a name for a new branch or tag that belongs to a remote. */
  static void requireOwnName(LogState state, String name) {
    ownerOf(state, name)
        .ifPresent(
            remote -> {
              throw SqlState.INVALID_NAME.error(
                  "'%s' cannot name a branch or tag: names that start so are the branches of the remote '%s'.",
                  name, remote);
            });
  }

  static Optional<String> ownerOf(LogState state, String ref) {
    return Optional.of(ref.substring(0, Math.max(0, ref.indexOf('/'))))
        .filter(name -> !name.isEmpty() && state.values().get(KEYS + name).isPresent());
  }
}
