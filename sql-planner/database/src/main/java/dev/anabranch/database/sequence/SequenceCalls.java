package dev.anabranch.database.sequence;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.NameResolver;
import dev.anabranch.database.resolve.NamedSequence;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.transaction.TransactionWrites;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.ids.Counters;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.SequenceEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** One statement's calls of {@code nextval} and its like. The caller keeps threads apart. */
public final class SequenceCalls {
  /** The statement. */
  public interface Host {
    /** Where it looks names up, in order. */
    List<NameResolver> resolvers();

    void requireWritable(Revision revision);

    boolean hasSeveralBranches();

    Counters counters();
  }

  private static final Pattern PLAIN_NAME = Pattern.compile("\\w+(\\.\\w+)?");

  private final Host host;
  private final DrawnValues drawn;
  private final Map<String, NamedSequence> byName = new HashMap<>();
  private final Set<String> drawnInBulk = new HashSet<>();
  private final Map<String, Restart> restarts = new LinkedHashMap<>();

  private record Restart(NamedSequence of, Sequence sequence) {}

  public SequenceCalls(Host host, DrawnValues drawn) {
    this.host = host;
    this.drawn = drawn;
  }

  private static TableName parse(String text) {
    return new TableName(
        PLAIN_NAME.matcher(text).matches() ? List.of(text.split("\\.", -1)) : Parser.path(text),
        null);
  }

  private NamedSequence find(String text) {
    return byName.computeIfAbsent(
        text,
        first -> {
          TableName name = parse(text);
          List<NameResolver> resolvers = host.resolvers();
          return resolvers.stream()
              .flatMap(names -> names.findSequence(name).stream())
              .findFirst()
              .orElseGet(() -> resolvers.get(0).sequence(name));
        });
  }

  private Sequence present(NamedSequence named) {
    Restart restart = restarts.get(named.counter());
    return restart == null ? named.sequence() : restart.sequence();
  }

  public long[] next(String name, int count) {
    NamedSequence named = find(name);
    host.requireWritable(named.place().revision());
    Sequence sequence = present(named);
    // A sequence is a BIGINT by default, and may yet fill an INT column.
    int bits = Math.min(named.bits(), Integer.SIZE);
    long[] values =
        named
            .counters(host.counters())
            .next(sequence.counterKey(named.counter()), sequence, bits, count);
    if (values.length < count) {
      throw SqlState.SEQUENCE_EXHAUSTED.error(
          "The sequence %s has reached its bound of %d. ALTER SEQUENCE can move that, or RESTART it.",
          named.place(), sequence.step() > 0 ? sequence.highest() : sequence.lowest());
    }
    drew(named.counter(), values[count - 1], count);
    return values;
  }

  public void drew(String counter, long value, int count) {
    drawn.drew(counter, value);
    if (count > 1) {
      drawnInBulk.add(counter);
    }
  }

  public long current(@Nullable String name) {
    String counter = name == null ? drawn.latest() : find(name).counter();
    Long value = drawn.of(counter);
    if (value == null) {
      throw SqlState.OBJECT_CLOSED.error(
          "This connection has drawn no value from %s yet. Call nextval first.",
          name == null ? "any sequence" : name);
    } else if (drawnInBulk.contains(counter)) {
      // Values are drawn for many rows at once, so the last is not that of the row at hand.
      throw SqlState.NOT_SUPPORTED.error(
          "currval and lastval are not supported in a statement that draws for several rows. Draw in a subquery, and use its column twice.");
    }
    return value;
  }

  /** Setting a counter back would make other branches repeat values, so this one restarts alone. */
  public void set(String name, long value, boolean called) {
    NamedSequence named = find(name);
    host.requireWritable(named.place().revision());
    Sequence sequence = present(named);
    SequenceRules.requireInBounds(value, sequence, named.bits(), SqlState.OVERFLOW);
    Sequence.Position position = new Sequence.Position(value, called);
    boolean alone = named.place().revision().isTemporary() || !host.hasSeveralBranches();
    if (!named
        .counters(host.counters())
        .set(sequence.counterKey(named.counter()), sequence, position, alone)) {
      restarts.put(named.counter(), new Restart(named, sequence.restartedAt(position)));
    }
    if (called) {
      drawn.set(named.counter(), value);
    }
  }

  public @Nullable String behind(String table, String column) {
    ResolvedName place = host.resolvers().get(0).locate(parse(table));
    VersionedTable owner = place.loadTable();
    NestedField field = owner.column(column);
    if (owner.definition().identities().containsKey(field.fieldId())) {
      return Parser.pathText(
          List.of(owner.entry().schema(), NamedSequence.nameOf(owner.entry(), field.name())));
    }
    return place.state().sequences().stream()
        .filter(
            entry ->
                new SequenceEntry.Owner(owner.entry().id(), field.fieldId()).equals(entry.owner()))
        .map(entry -> Parser.pathText(List.of(entry.schema(), entry.name())))
        .findFirst()
        .orElse(null);
  }

  /** Call it when the statement has run. */
  public void finish(TransactionWrites transaction) {
    for (Restart restart : restarts.values()) {
      Revision branch = transaction.latest(restart.of().place().revision());
      transaction.write(
          branch,
          restart.of().saveTo(branch.state(), restart.sequence()),
          "setval " + restart.of().place());
    }
    restarts.clear();
    drawnInBulk.clear();
  }
}
