package dev.anabranch.jdbc.tool;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.result.ResultStream;
import dev.anabranch.database.session.Session;
import dev.anabranch.ingest.statement.IngestSql;
import dev.anabranch.storage.config.Property;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.Cancellation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session with the settings that it was opened with. One thread uses it at a time. */
public record ToolSession(Session session, Settings settings) implements AutoCloseable {
  public static ToolSession open(Settings settings) {
    return new ToolSession(Session.open(settings, new IngestSql()), settings);
  }

  /** The branch, tag or commit that the session is on. */
  public String ref() {
    String catalog = session.catalog();
    int nameEnd = settings.text(Property.CATALOG).length();
    return catalog.length() > nameEnd
        ? catalog.substring(nameEnd + 1)
        : settings.text(Property.BRANCH);
  }

  /** Runs one statement that gives rows. */
  public ResultRows query(String sql, Cancellation cancellation, Object... parameters) {
    List<@Nullable Object> values = new ArrayList<>(List.of(parameters));
    return read(
        requireNonNull(session.prepare(sql).get(0).execute(values, cancellation).rows(), sql));
  }

  public ResultRows read(ResultStream rows) {
    return new ResultRows(rows, settings.timeZone());
  }

  @Override
  public void close() {
    session.close();
  }
}
