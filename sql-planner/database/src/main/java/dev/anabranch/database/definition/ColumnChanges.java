package dev.anabranch.database.definition;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.database.system.ColumnFacts;
import dev.anabranch.database.system.DdlWriter;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Subtype;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Compares the columns of two versions of a table, and the fields within them. */
final class ColumnChanges {
  private final DefinedTable from;
  private final DefinedTable to;
  private final FieldPairs pairs;
  private final List<DefinitionChange> changes = new ArrayList<>();

  private ColumnChanges(DefinedTable from, DefinedTable to, FieldPairs pairs) {
    this.from = from;
    this.to = to;
    this.pairs = pairs;
  }

  static List<DefinitionChange> between(DefinedTable from, DefinedTable to, FieldPairs pairs) {
    ColumnChanges found = new ColumnChanges(from, to, pairs);
    found.compare(from.table().schema().columns(), to.table().schema().columns(), "");
    return found.changes;
  }

  /** {@code path} is empty for columns, and otherwise ends in a dot. */
  private void compare(List<NestedField> before, List<NestedField> after, String path) {
    String kind = path.isEmpty() ? "column" : "field";
    Map<Integer, Integer> oldPlaces = new HashMap<>();
    for (int place = 0; place < before.size(); place++) {
      NestedField old = before.get(place);
      Integer later = pairs.laterId(old.fieldId());
      if (later == null) {
        changes.add(
            DefinitionChange.of(
                kind, path + old.name(), declaration(from, old, path, place), null));
      } else {
        oldPlaces.put(later, place);
      }
    }
    Set<Integer> unmoved =
        longestRise(
            after.stream()
                .map(now -> oldPlaces.get(now.fieldId()))
                .filter(Objects::nonNull)
                .toList());
    int keptToCome = oldPlaces.size();
    for (int place = 0; place < after.size(); place++) {
      NestedField now = after.get(place);
      String name = path + now.name();
      Integer oldPlace = oldPlaces.get(now.fieldId());
      if (oldPlace == null) {
        String where =
            keptToCome == 0
                ? ""
                : place == 0
                    ? " FIRST"
                    : " AFTER " + Parser.quoteIfNeeded(after.get(place - 1).name());
        changes.add(
            DefinitionChange.of(kind, name, null, declaration(to, now, path, place) + where));
        changes.addAll(new DefinitionPart.Parts().changesTo(to.undeclaredPartsOf(now, name)));
        continue;
      }
      keptToCome--;
      NestedField old = before.get(oldPlace);
      if (!old.name().equals(now.name())) {
        changes.add(DefinitionChange.renamed(kind, name, old.name(), now.name()));
      }
      if (!unmoved.contains(oldPlace)) {
        changes.add(
            new DefinitionChange(
                kind, name, "moved", "position " + (oldPlace + 1), "position " + (place + 1)));
      }
      compare(old, now, name);
    }
  }

  private void compare(NestedField old, NestedField now, String name) {
    DataType before = from.typeOf(old);
    DataType after = to.typeOf(now);
    boolean sameContainer = before.kind().isContainer() && before.kind() == after.kind();
    if (!sameContainer && !before.equals(after)) {
      changes.add(DefinitionChange.of("type", name, typeText(before), typeText(after)));
    }
    // A rebuilt table counts anew, whatever its predecessor did.
    changes.addAll(
        from.partsOf(old, name, !pairs.rebuilt()).changesTo(to.partsOf(now, name, true)));
    if (sameContainer) {
      compare(old.type().asNestedType().fields(), now.type().asNestedType().fields(), name + ".");
    }
  }

  /** A column has its own copy of an enum's labels, which the type's name would not show. */
  private static String typeText(DataType type) {
    return DdlWriter.type(type)
        + (type.form() == Subtype.Form.ENUM
            ? " " + ObjectParts.labels(type.subtype().labels())
            : "");
  }

  private static String declaration(
      DefinedTable version, NestedField field, String path, int place) {
    return DdlWriter.column(
        path.isEmpty()
            ? ColumnFacts.ofTable(version.table()).get(place)
            : new ColumnFacts(
                version.table().entry(),
                place + 1,
                field.name(),
                version.typeOf(field),
                field.isOptional(),
                null,
                null,
                null,
                false,
                field.doc()));
  }

  /** The longest increasing subsequence: the columns that stayed, if as few as possible moved. */
  private static Set<Integer> longestRise(List<Integer> places) {
    TreeSet<Integer> ends = new TreeSet<>();
    Map<Integer, @Nullable Integer> previous = new HashMap<>();
    for (int place : places) {
      previous.put(place, ends.lower(place));
      Optional.ofNullable(ends.higher(place)).ifPresent(ends::remove);
      ends.add(place);
    }
    Set<Integer> rise = new HashSet<>();
    for (Integer place = ends.pollLast(); place != null; place = previous.get(place)) {
      rise.add(place);
    }
    return rise;
  }
}
