package dev.anabranch.database.result;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Which columns of the written rows the caller wants as generated keys: those with these names, or
 * with these numbers from 1, or else those that the table suggests.
 */
public record KeyRequest(boolean asked, List<String> names, List<Integer> numbers) {
  /** The identity columns are returned anyway. */
  public static final KeyRequest UNASKED = new KeyRequest(false, List.of(), List.of());

  public static final KeyRequest ANY = new KeyRequest(true, List.of(), List.of());

  public List<Integer> positionsIn(VersionedTable table) {
    List<NestedField> columns = table.schema().columns();
    if (!names.isEmpty()) {
      return names.stream().map(name -> columns.indexOf(table.column(unquoted(name)))).toList();
    }
    for (int number : numbers) {
      if (number < 1 || number > columns.size()) {
        throw SqlState.INVALID_INDEX.error(
            "%s has no column %d: they are numbered from 1 to %d.",
            table.name(), number, columns.size());
      }
    }
    if (!numbers.isEmpty()) {
      return numbers.stream().map(number -> number - 1).toList();
    }
    TableDefinition definition = table.definition();
    Collection<Integer> chosen = definition.identities().keySet();
    if (asked && chosen.isEmpty()) {
      List<Integer> key = definition.primaryKey().map(Constraint::fieldIds).orElse(List.of());
      List<Integer> filled = key.stream().filter(definition.defaults()::containsKey).toList();
      // Many callers read only the first column, so a key that the table fills stands alone.
      chosen = filled.isEmpty() ? columns.stream().map(NestedField::fieldId).toList() : filled;
    }
    List<Integer> positions = new ArrayList<>(chosen.size());
    for (int position = 0; position < columns.size() && !chosen.isEmpty(); position++) {
      if (chosen.contains(columns.get(position).fieldId())) {
        positions.add(position);
      }
    }
    return positions;
  }

  /** Frameworks pass a name as they would write it in SQL. */
  private static String unquoted(String name) {
    return name.length() > 2 && name.startsWith("\"") && name.endsWith("\"")
        ? name.substring(1, name.length() - 1)
        : name;
  }
}
