package dev.anabranch.ingest.statement;

import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.ingest.row.BatchScan;
import dev.anabranch.ingest.row.JsonRows;
import dev.anabranch.ingest.row.LoadOutcome;
import dev.anabranch.ingest.row.LoadOutcome.Tolerance;
import dev.anabranch.ingest.row.RowBatch;
import dev.anabranch.ingest.row.SourceColumns;
import dev.anabranch.ingest.row.TopicRows;
import dev.anabranch.storage.config.Options;
import dev.anabranch.storage.config.SourceSettings;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.feed.TopicReader;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.text.FileFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code COPY INTO} a table from a Kafka topic, up to its end at the statement's start. */
final class CopyTopic implements Statement<StatementContext> {
  private static final List<String> OPTIONS = List.of("ON_ERROR", "FORCE", "VALIDATION_MODE");

  private final Loading.CopyTopic syntax;
  private final FileFormat format;
  private final Tolerance tolerance;
  private final boolean force;
  private final @Nullable ValidationMode validation;
  private final String topic;

  CopyTopic(Loading.CopyTopic syntax) {
    Options options =
        syntax.options().without(FileFormat.FOR_READING).only(OPTIONS, "COPY INTO from a topic");
    this.syntax = syntax;
    this.format =
        FileFormat.forReading(syntax.format().plus(syntax.options(), FileFormat.FOR_READING));
    this.force = options.flag("FORCE", false);
    this.validation = ValidationMode.of(options);
    this.topic = String.join(".", syntax.topic().subList(1, syntax.topic().size()));
    if (topic.isEmpty()) {
      throw SqlState.SYNTAX_ERROR.error(
          "After FROM write source.topic, or a path in single quotes.");
    } else if (format.type() != null && format.type() != FileFormat.Type.JSON) {
      throw SqlState.NOT_SUPPORTED.error("The records of a topic must be JSON.");
    }
    this.tolerance =
        switch (OnError.of(options)) {
          case ABORT_STATEMENT -> validation == null ? Tolerance.NOTHING : Tolerance.BAD_ROWS;
          case CONTINUE -> Tolerance.BAD_ROWS;
          case SKIP_FILE ->
              throw SqlState.INVALID_ARGUMENT.error(
                  "A topic has no files to skip. Give ON_ERROR = CONTINUE or ABORT_STATEMENT.");
        };
  }

  /** A partition's unloaded offsets, and the outcome of reading them. */
  private record Part(TopicReader.Partition range, LoadOutcome outcome) {}

  @Override
  public List<ResultColumn> describe(StatementContext context) {
    return LoadReport.describe(validation);
  }

  @Override
  public Result run(StatementContext context) {
    context.settings().requireExternalAccess();
    Destination destination = new Destination(context, syntax.table(), syntax.columns());
    SourceSettings source = SourceSettings.named(syntax.topic().get(0), context.settings());
    if (!source.url().startsWith(TopicReader.URL_PREFIX)) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "source.%s.url does not start with %s. SYNC TABLE loads from a database.",
          source, TopicReader.URL_PREFIX);
    }
    TopicReader reader = TopicReader.find();
    Cancellation cancellation = context.evaluation().cancellation();
    TopicReader.Topic found = reader.describe(source, topic, cancellation);
    Map<String, Load> before =
        validation == ValidationMode.RETURN_ALL_ERRORS ? Map.of() : destination.table().loads();
    LoadReport report = new LoadReport(validation, context);
    List<Part> parts = new ArrayList<>();
    for (TopicReader.Partition partition : found.partitions()) {
      String name = source + "." + topic + "/" + partition.number();
      long start = startOf(name, before.get(name), found.id(), partition);
      if (start < partition.end() || (force && before.containsKey(name))) {
        parts.add(
            new Part(
                new TopicReader.Partition(partition.number(), start, partition.end()),
                new LoadOutcome(name, tolerance, report.rejections())));
      } else {
        report.skipped(name);
      }
    }
    SourceColumns columns =
        SourceColumns.ofStream(
            destination.columns(), format, context.evaluation().zone(), destination.notes());
    Function<ScanRequest, Scan> scans =
        request ->
            BatchScan.of(
                request,
                parts.size(),
                morsel ->
                    new TopicRows(
                        reader.read(source, topic, parts.get(morsel).range(), cancellation),
                        new JsonRows(columns),
                        new RowBatch(destination.columns(), request.batchRows()),
                        parts.get(morsel).outcome()));
    if (validation != null) {
      destination.validate(scans, topic);
    } else if (!parts.isEmpty()) {
      destination.insert(
          scans,
          topic,
          parts.stream().mapToDouble(part -> part.range().end() - part.range().start()).sum());
    }
    Map<String, Load> loads = new HashMap<>();
    for (Part part : parts) {
      LoadOutcome outcome = part.outcome();
      report.loaded(outcome.source(), outcome);
      loads.put(
          outcome.source(),
          destination.load(
              Load.Kind.OFFSET, Long.toString(part.range().end()), found.id(), outcome, null));
    }
    destination.save(validation == null ? loads : Map.of());
    return report.result();
  }

  private long startOf(
      String name, @Nullable Load load, String topicId, TopicReader.Partition held) {
    if (load == null) {
      return held.start();
    }
    long next = Long.parseLong(load.mark());
    boolean sameTopic = load.stamp().equals(topicId);
    if (sameTopic && next >= held.start() && next <= held.end()) {
      return next;
    } else if (force) {
      return held.start();
    }
    throw SqlState.SOURCE_CHANGED.error(
        "%s was loaded up to offset %d, and %s. FORCE = TRUE goes on from its first record.",
        name,
        next,
        sameTopic
            ? "now holds the offsets from %d to %d".formatted(held.start(), held.end())
            : "the topic has since been deleted and made again");
  }
}
