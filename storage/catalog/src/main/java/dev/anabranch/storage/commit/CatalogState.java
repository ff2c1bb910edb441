package dev.anabranch.storage.commit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.anabranch.storage.metadata.CatalogEntry;
import dev.anabranch.storage.metadata.CheckEntry;
import dev.anabranch.storage.metadata.PipeEntry;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * An immutable state of the whole catalog. An edit returns a new state that shares most of this one
 * and writes nothing, so a transaction or a savepoint only has to keep a reference.
 *
 * <p>A state also tracks where its files came from ({@link #began}, {@link #sources}), so that its
 * commit can be refused if a vacuum may have deleted them.
 */
public final class CatalogState {
  private static final long ENTRY_BYTES = 1024;

  /** The key under which each renamed table was last found: only a hint. */
  private static final Cache<String, String> RENAMED =
      Caffeine.newBuilder().maximumSize(1024).executor(Runnable::run).build();

  private final Entries entries;
  private final List<TableChange> changes;
  private final long began;
  private final Set<Commit> sources;

  CatalogState(Entries entries, List<TableChange> changes, long began, Set<Commit> sources) {
    this.began = began;
    this.sources = sources;
    this.entries = entries;
    this.changes = changes;
  }

  /** A state that is not read from a commit, such as an attached catalog's. */
  public static CatalogState of(Entries entries) {
    return new CatalogState(entries, List.of(), Long.MAX_VALUE, Set.of());
  }

  /** The entry under a {@link CatalogEntry#key}. */
  public Optional<CatalogEntry> entry(String key) {
    return entries.get(key);
  }

  public Optional<SchemaEntry> schema(String name) {
    return entries.schema(name).map(SchemaEntry.class::cast);
  }

  public Optional<RelationEntry> relation(String schema, String name) {
    return entries.relation(schema, name).map(RelationEntry.class::cast);
  }

  public Optional<CheckEntry> check(String name) {
    return entry(CheckEntry.keyOf(name)).map(CheckEntry.class::cast);
  }

  public Optional<PipeEntry> pipe(String name) {
    return entry(PipeEntry.keyOf(name)).map(PipeEntry.class::cast);
  }

  /** All entries of a kind, by schema and name. For tables or views, this reads the whole tree. */
  public <T extends CatalogEntry> List<T> entries(Class<T> kind) {
    return entries.list(kind);
  }

  /** The tables and views of the matching schemas. An attached catalog lists only those. */
  public List<RelationEntry> relations(Predicate<String> schemas) {
    return entries.relations(schemas);
  }

  public List<RelationEntry> relationsIn(String schema) {
    return entries.relationsIn(schema);
  }

  /** The candidates for a "did you mean" suggestion, for an unknown name in this schema. */
  public List<RelationEntry> suggestionCandidates(String schema) {
    return entries.suggestionCandidates(schema);
  }

  /** The table with the same id, under whatever name it has here. */
  public Optional<TableEntry> sameTable(TableEntry table) {
    return table(table.id(), table.key());
  }

  /** The table with this id. That is quick if it still has this key, or was found before. */
  public Optional<TableEntry> table(String id, String likelyKey) {
    return tableAt(likelyKey, id)
        .or(() -> Optional.ofNullable(RENAMED.getIfPresent(id)).flatMap(key -> tableAt(key, id)))
        .or(
            () -> {
              Optional<TableEntry> found =
                  entries(TableEntry.class).stream().filter(t -> t.id().equals(id)).findAny();
              found.ifPresent(table -> RENAMED.put(id, table.key()));
              return found;
            });
  }

  private Optional<TableEntry> tableAt(String key, String id) {
    return entry(key).orElse(null) instanceof TableEntry found && found.id().equals(id)
        ? Optional.of(found)
        : Optional.empty();
  }

  public boolean hasForeignKeys() {
    return entries.hasForeignKeys();
  }

  /** The tables with a foreign key that may refer to this one. It reads no other table's entry. */
  public List<TableEntry> referringTo(TableEntry parent) {
    return entries.referringTo(parent);
  }

  public List<SequenceEntry> sequences() {
    return entries.sequences();
  }

  public Optional<SequenceEntry> sequence(String schema, String name) {
    return entry(SequenceEntry.keyOf(schema, name)).map(SequenceEntry.class::cast);
  }

  /** Adds the entry, in place of any with its key. */
  public CatalogState with(CatalogEntry entry) {
    return new CatalogState(entries.with(entry), changes, began, sources);
  }

  /** Changes a table's definition, in a way that Iceberg's metadata has no part in. */
  public CatalogState redefining(TableEntry table, UnaryOperator<TableDefinition> change) {
    TableEntry present = sameTable(table).orElseThrow();
    return with(present.defined(change.apply(present.definition())))
        .recording(List.of(TableChange.of(table.id(), TableChange.Kind.DEFINE)));
  }

  public CatalogState without(CatalogEntry entry) {
    return new CatalogState(entries.without(entry), changes, began, sources);
  }

  /** Notes what was done to tables, for the commit that will hold this state. */
  public CatalogState recording(List<TableChange> more) {
    if (changes.containsAll(more)) {
      return this;
    }
    List<TableChange> all = new ArrayList<>(changes);
    for (TableChange next : more) {
      int last = all.size() - 1;
      Optional<TableChange> both = last < 0 ? Optional.empty() : all.get(last).followedBy(next);
      if (both.isPresent()) {
        all.set(last, both.get());
      } else if (!all.contains(next)) {
        all.add(next);
      }
    }
    return new CatalogState(entries, List.copyOf(all), began, sources);
  }

  /** The same entries, as if they had just been read. */
  public CatalogState withoutHistory() {
    return of(entries);
  }

  /** What was done to tables since this state was read from a commit, in order. */
  public List<TableChange> changes() {
    return changes;
  }

  /**
   * Records that this state uses files of {@code other}, as after a merge. It can then be committed
   * only while a vacuum has not deleted those.
   */
  public CatalogState usingFilesOf(CatalogState other) {
    Set<Commit> both = new HashSet<>(sources);
    both.addAll(other.sources);
    return new CatalogState(entries, changes, Math.min(began, other.began), Set.copyOf(both));
  }

  /** Records that this state uses uncommitted files whose writer began at this log number. */
  public CatalogState begunBy(long number) {
    return number < began ? new CatalogState(entries, changes, number, sources) : this;
  }

  /** The log number at which the earliest work in this state began. */
  public long began() {
    return began;
  }

  /** The commits whose files this state may use. All must still be retained when it commits. */
  public Set<Commit> sources() {
    return sources;
  }

  /** The entries that differ in {@code other}, in time proportional to their number. */
  public List<Trie.Difference<CatalogEntry>> diff(CatalogState other) {
    return entries.diff(other.entries);
  }

  /** An estimate of the heap taken by the trie nodes that exist only in this state. */
  public long unsavedBytes() {
    return entries instanceof TreeEntries tree ? ENTRY_BYTES * tree.trie().unsavedEntries() : 0;
  }

  TreeEntries tree() {
    return (TreeEntries) entries;
  }

  /** For the states of two commits, which may be in different warehouses. */
  public void forEachNodeNotIn(CatalogState other, Consumer<Hash> action) {
    tree().trie().forEachNodeNotIn(other.tree().trie(), action);
  }
}
