package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.Show;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.system.SystemTables;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.metadata.RelationEntry;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.List;

/** {@code SHOW TABLES}, {@code VIEWS}, {@code SCHEMAS} and {@code CHECKS}. */
public record ShowObjects(Show.Objects syntax) implements Report<StatementContext> {
  @Override
  public RowSource rows(StatementContext context) {
    List<String> parent = syntax.parent();
    boolean startsWithCatalog =
        parent.size() > 1 || (parent.size() == 1 && context.names().isCatalog(parent.get(0)));
    Revision revision =
        context.names().revision(startsWithCatalog ? parent.get(0) : null, syntax.at());
    String schema = String.join(".", parent.subList(startsWithCatalog ? 1 : 0, parent.size()));
    context.transaction().recordListing(revision);
    CatalogState state = revision.state();
    if (!schema.isEmpty() && state.schema(schema).isEmpty()) {
      throw ResolvedName.unknownSchema(revision, schema);
    }
    return switch (syntax.listed()) {
      case TABLES -> relations(state, schema, TableEntry.class);
      case VIEWS -> relations(state, schema, ViewEntry.class);
      case SCHEMAS ->
          BatchSource.ofRows(
              "schemas",
              List.of(text("schema_name")),
              state.entries(SchemaEntry.class).stream()
                  .map(entry -> List.of(entry.name()))
                  .toList());
      case CHECKS -> context.systemTables(revision).open(SystemTables.SYS, "checks");
    };
  }

  /** With no schema, those of all. */
  private static RowSource relations(
      CatalogState state, String schema, Class<? extends RelationEntry> kind) {
    List<? extends RelationEntry> entries =
        schema.isEmpty() ? state.entries(kind) : state.relationsIn(schema);
    return BatchSource.ofRows(
        "tables",
        List.of(text("table_schema"), text("table_name")),
        entries.stream()
            .filter(kind::isInstance)
            .map(entry -> List.of(entry.schema(), entry.name()))
            .toList());
  }

  private static Field text(String name) {
    return new Field(name, DataType.VARCHAR);
  }
}
