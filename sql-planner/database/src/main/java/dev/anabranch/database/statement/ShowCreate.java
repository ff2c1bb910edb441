package dev.anabranch.database.statement;

import dev.anabranch.compiler.parse.TableName;
import dev.anabranch.database.resolve.Place;
import dev.anabranch.database.system.TableText;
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
    Place place = context.names().locate(name);
    String sql =
        place.requireRelation() instanceof ViewEntry view
            ? TableText.of(view)
            : TableText.of(place.loadTable());
    return BatchSource.ofRows(
        "definition",
        List.of(new Field("sql_definition", DataType.VARCHAR)),
        List.of(List.of(sql)));
  }
}
