package dev.anabranch.database.history;

import dev.anabranch.database.context.MergeContext;
import dev.anabranch.database.history.trail.Authorship;
import dev.anabranch.database.history.trail.Point;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.List;

/** {@code table_blame}: a table's rows, each with the commit that last changed it. */
public final class TableBlame {
  private TableBlame() {}

  /** The head has the table. */
  public static RowSource of(TableEntry table, Point head, MergeContext context) {
    context.versions().horizon().requireRetained(head.commit());
    List<Field> fields = new ArrayList<>();
    List<Field> columns = context.tables().load(table).columns();
    for (Field column : columns) {
      String name = column.name();
      if (isTaken(name, Authorship.FIELDS)) {
        do {
          name = "row_" + name;
        } while (isTaken(name, columns));
      }
      fields.add(new Field(name, column.type()));
    }
    fields.addAll(Authorship.FIELDS);
    return new StreamedRows(
        "blame of " + table.displayName(),
        fields,
        0,
        request -> BlameWalk.start(table, head, context, request));
  }

  private static boolean isTaken(String name, List<Field> fields) {
    return fields.stream().anyMatch(field -> Names.same(field.name(), name));
  }
}
