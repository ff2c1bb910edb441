package dev.anabranch.database.type;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.validate.DeclaredType;
import dev.anabranch.compiler.validate.Namespace;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TypeEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.Subtype;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Turns the entries of enums and domains into types, and finds the columns that have them. */
public final class DeclaredTypes {
  private DeclaredTypes() {}

  public static DeclaredType of(TypeEntry entry, Namespace names) {
    DataType type =
        entry.base() == null
            ? DataType.VARCHAR.as(subtypeOf(entry))
            : new Binder(names, List.of())
                .bindType(Parser.columns("base " + entry.base()))
                .child(0);
    return new DeclaredType(
        entry.displayName(),
        entry.key(),
        entry.base() != null,
        type,
        entry.defaultSql(),
        entry.notNull(),
        entry.checks());
  }

  public static Subtype subtypeOf(TypeEntry enumeration) {
    return new Subtype(
        Subtype.Form.ENUM,
        Parser.pathText(List.of(enumeration.schema(), enumeration.name())),
        enumeration.labels());
  }

  /** The ids of the table's fields that have the type, nested ones too. */
  public static List<Integer> fieldsOf(TypeEntry type, TableEntry table) {
    TableDefinition definition = table.definition();
    if (type.base() != null) {
      return definition.domains().keySet().stream()
          .filter(id -> type.key().equals(definition.domains().get(id)))
          .toList();
    }
    String name = subtypeOf(type).name();
    return definition.subtypes().entrySet().stream()
        .filter(field -> Names.same(field.getValue().name(), name))
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * The state with one type in place of another, and each column's copy of it brought up to date.
   */
  public static CatalogState replacing(TypeEntry old, TypeEntry type, CatalogState state) {
    CatalogState changed = state.without(old).with(type);
    for (TableEntry table : state.entries(TableEntry.class)) {
      for (int id : fieldsOf(old, table)) {
        UnaryOperator<TableDefinition> edit =
            definition ->
                type.base() != null
                    ? definition.withDomain(id, type.key())
                    : definition.withType(id, 0, subtypeOf(type));
        changed =
            edit.apply(table.definition()).equals(table.definition())
                ? changed
                : changed.redefining(table, edit);
      }
    }
    return changed;
  }
}
