package dev.anabranch.database.statement;

import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.system.DdlWriter;
import dev.anabranch.storage.metadata.ViewEntry;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.List;

/** {@code SHOW CREATE TABLE} and {@code SHOW CREATE VIEW}. */
public record ShowCreate(TableName name) implements Report<StatementContext> {
  @Override
  public RowSource rows(StatementContext context) {
    ResolvedName place = context.names().locate(name);
    String sql =
        place.requireRelation() instanceof ViewEntry view
            ? DdlWriter.of(view)
            : DdlWriter.of(place.loadTable(), place.revision());
    return BatchSource.ofRows(
        "definition",
        List.of(new Field("sql_definition", DataType.VARCHAR)),
        List.of(List.of(sql)));
  }
}
