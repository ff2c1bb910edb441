package dev.anabranch.database.statement.remote;

import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.statement.MaintenanceContext;
import dev.anabranch.database.statement.Report;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SHOW REMOTES}. */
public record ShowRemotes() implements Report<MaintenanceContext> {
  private static final List<Field> FIELDS =
      List.of(new Field("name", DataType.VARCHAR), new Field("location", DataType.VARCHAR));

  @Override
  public List<ResultColumn> describe(MaintenanceContext context) {
    return FIELDS.stream().map(ResultColumn::of).toList();
  }

  @Override
  public RowSource rows(MaintenanceContext context) {
    context.settings().requireExternalAccess();
    return BatchSource.ofRows(
        "remotes",
        FIELDS,
        context.warehouse().remoteLog().all().stream()
            .map(remote -> Arrays.<@Nullable Object>asList(remote.name(), remote.location()))
            .toList());
  }
}
