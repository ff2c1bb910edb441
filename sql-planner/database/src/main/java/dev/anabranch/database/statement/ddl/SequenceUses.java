package dev.anabranch.database.statement.ddl;

import static java.util.Objects.requireNonNull;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.NameResolver;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.SequenceEntry;
import dev.anabranch.storage.metadata.TableEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Keeps sequences in step with the defaults that draw from them, and the columns that own them. */
final class SequenceUses {
  private SequenceUses() {}

  /** The text of a default, with each of its sequences under its whole name. They must exist. */
  static String qualified(String sql, NameResolver names) {
    return Parser.renameSequences(
        sql,
        name -> {
          ResolvedName place = names.sequence(new TableName(name, null)).place();
          return List.of(place.schema(), place.name());
        });
  }

  static CatalogState renamed(SequenceEntry sequence, SequenceEntry renamed, CatalogState state) {
    List<String> name = List.of(renamed.schema(), renamed.name());
    return editDefaults(
        sequence,
        state.without(sequence).with(renamed),
        (table, sql) -> Parser.renameSequences(sql, path -> names(path, sequence) ? name : path));
  }

  /** Without {@code cascade}, a default that draws from the sequence is an error. */
  static CatalogState without(SequenceEntry sequence, CatalogState state, boolean cascade) {
    return editDefaults(
        sequence,
        state.without(sequence),
        (table, sql) -> {
          if (!cascade) {
            throw SqlState.DEPENDENT_OBJECTS.error(
                "A default of %s draws from the sequence %s. Add CASCADE to drop the default too.",
                table.displayName(), sequence.displayName());
          }
          return null;
        });
  }

  static List<SequenceEntry> ownedBy(TableEntry table, CatalogState state) {
    return state.sequences().stream()
        .filter(sequence -> sequence.owner() != null && sequence.owner().table().equals(table.id()))
        .toList();
  }

  /** Drops the sequences that belong to other columns of the table than {@code kept}. */
  static CatalogState withoutOwned(
      TableEntry table, Set<Integer> kept, CatalogState state, boolean cascade) {
    CatalogState rest = state;
    for (SequenceEntry sequence : ownedBy(table, state)) {
      if (!kept.contains(requireNonNull(sequence.owner()).fieldId())) {
        rest = without(sequence, rest, cascade);
      }
    }
    return rest;
  }

  private static CatalogState editDefaults(
      SequenceEntry sequence,
      CatalogState state,
      BiFunction<TableEntry, String, @Nullable String> edit) {
    CatalogState edited = state;
    for (TableEntry table : state.entries(TableEntry.class)) {
      for (Map.Entry<Integer, String> stored : table.definition().defaults().entrySet()) {
        if (drawsFrom(stored.getValue(), sequence)) {
          String sql = edit.apply(table, stored.getValue());
          edited =
              edited.redefining(table, definition -> definition.withDefault(stored.getKey(), sql));
        }
      }
    }
    return edited;
  }

  private static boolean drawsFrom(String sql, SequenceEntry sequence) {
    List<List<String>> used = new ArrayList<>();
    if (Parser.mayName(sql, sequence.name())) {
      Parser.renameSequences(
          sql,
          path -> {
            used.add(path);
            return path;
          });
    }
    return used.stream().anyMatch(path -> names(path, sequence));
  }

  private static boolean names(List<String> path, SequenceEntry sequence) {
    return path.size() == 2 && SequenceEntry.keyOf(path.get(0), path.get(1)).equals(sequence.key());
  }
}
