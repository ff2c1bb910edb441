package dev.anabranch.ingest.statement;

import com.google.common.base.Suppliers;
import dev.anabranch.compiler.syntax.Loading;
import dev.anabranch.compiler.validate.ResultColumn;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.ingest.file.FileOutcome;
import dev.anabranch.ingest.file.FilesScan;
import dev.anabranch.ingest.file.ReadSpec;
import dev.anabranch.ingest.row.LoadOutcome.Tolerance;
import dev.anabranch.ingest.row.Rejections;
import dev.anabranch.storage.config.Options;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.metadata.Load;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.ExternalFiles;
import dev.anabranch.storage.text.FileFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * {@code COPY INTO} a table from files. If {@code ON_ERROR} tolerates errors, a validation pass
 * first finds the files to skip, so that none of their rows is written.
 */
final class CopyFiles implements Statement<StatementContext> {
  private static final List<String> OPTIONS =
      List.of("FILES", "PATTERN", "ON_ERROR", "FORCE", "VALIDATION_MODE");

  private final Loading.CopyFiles syntax;
  private final FileFormat format;
  private final OnError onError;
  private final boolean force;
  private final @Nullable ValidationMode validation;

  CopyFiles(Loading.CopyFiles syntax) {
    Options options = syntax.options().without(FileFormat.FOR_READING).only(OPTIONS, "COPY INTO");
    this.syntax = syntax;
    this.format =
        FileFormat.forReading(syntax.format().plus(syntax.options(), FileFormat.FOR_READING));
    this.onError = OnError.of(options);
    this.force = options.flag("FORCE", false);
    this.validation = ValidationMode.of(options);
  }

  @Override
  public List<ResultColumn> describe(StatementContext context) {
    return LoadReport.describe(validation);
  }

  @Override
  public Result run(StatementContext context) {
    context.settings().requireExternalAccess();
    Destination destination = new Destination(context, syntax.table(), syntax.columns());
    String location = context.arguments().text(syntax.location());
    ReadSpec reading =
        new ReadSpec(
            destination.columns(),
            false,
            false,
            syntax.columns().isEmpty() ? ReadSpec.Match.ANY : ReadSpec.Match.ALL,
            format,
            context.evaluation(),
            destination.notes());
    LoadReport report = new LoadReport(validation, context);
    LoadedFiles loaded =
        new LoadedFiles(
            force ? Map.of() : destination.table().loads(),
            context.warehouseLocation(),
            context.isWarehouseInMemory());
    try (ExternalFiles found = ExternalFiles.find(location, context.settings())) {
      List<ExternalFile> files = FileSelection.choose(found, location, syntax.options(), context);
      files = notYetLoaded(files, loaded, destination.table().name(), report, context);
      if (needsValidationPass()) {
        files = validFiles(files, destination, reading, report);
      }
      destination.save(load(files, destination, reading, loaded, report));
    }
    return report.result();
  }

  private boolean needsValidationPass() {
    return validation != null || onError != OnError.ABORT_STATEMENT;
  }

  /**
   * The files still to load. An empty file is neither loaded nor recorded, since it may be about to
   * be written.
   */
  private List<ExternalFile> notYetLoaded(
      List<ExternalFile> files,
      LoadedFiles loaded,
      String table,
      LoadReport report,
      StatementContext context) {
    List<ExternalFile> fresh = new ArrayList<>();
    for (ExternalFile file : files) {
      Supplier<String> checksum =
          Suppliers.memoize(() -> file.checksum(context.evaluation().cancellation()));
      List<Load> loads = loaded.of(file, checksum);
      Optional<Load> same =
          loads.stream()
              .filter(load -> file.hasStamp(load.stamp()) || load.mark().equals(checksum.get()))
              .findFirst();
      boolean again =
          validation == ValidationMode.RETURN_ALL_ERRORS
              && same.isPresent()
              && same.get().errors() > 0;
      if (again || (loads.isEmpty() && file.size() > 0)) {
        fresh.add(file);
      } else if (loads.isEmpty() || same.isPresent()) {
        report.skipped(file.location());
      } else {
        FileOutcome changed =
            new FileOutcome(
                file,
                needsValidationPass() ? Tolerance.BAD_FILES : Tolerance.NOTHING,
                report.rejections());
        changed.fail(
            SqlState.BAD_VALUE.error(
                "%s has changed since it was loaded into %s. FORCE = TRUE loads all of it again, beside the rows from before.",
                file.location(), table));
        report.failed(file.location(), changed);
      }
    }
    return fresh;
  }

  private List<ExternalFile> validFiles(
      List<ExternalFile> files, Destination destination, ReadSpec reading, LoadReport report) {
    List<FileOutcome> outcomes =
        files.stream()
            .map(file -> new FileOutcome(file, Tolerance.BAD_FILES, report.rejections()))
            .toList();
    destination.validate(request -> new FilesScan(outcomes, reading, request, () -> {}), "files");
    List<ExternalFile> fit = new ArrayList<>();
    for (FileOutcome outcome : outcomes) {
      if (outcome.isUnreadable()
          || (outcome.badRows() > 0 && (onError != OnError.CONTINUE || outcome.goodRows() == 0))) {
        report.failed(outcome.source(), outcome);
      } else if (validation != null) {
        report.loaded(outcome.source(), outcome);
      } else {
        fit.add(outcome.file());
      }
    }
    return fit;
  }

  private Map<String, Load> load(
      List<ExternalFile> files,
      Destination destination,
      ReadSpec reading,
      LoadedFiles loaded,
      LoadReport report) {
    if (files.isEmpty()) {
      return Map.of();
    }
    Tolerance tolerance = onError == OnError.CONTINUE ? Tolerance.BAD_ROWS : Tolerance.NOTHING;
    Rejections reportedAlready = Rejections.first();
    List<FileOutcome> outcomes =
        files.stream().map(file -> new FileOutcome(file, tolerance, reportedAlready)).toList();
    double bytes = files.stream().mapToDouble(ExternalFile::size).sum();
    destination.insert(
        request -> new FilesScan(outcomes, reading, request, () -> {}),
        "files",
        FilesScan.estimatedRows(bytes));
    Map<String, Load> loads = new HashMap<>();
    for (FileOutcome outcome : outcomes) {
      report.loaded(outcome.source(), outcome);
      loads.put(
          outcome.source(),
          destination.load(
              Load.Kind.FILE,
              outcome.checksum(),
              outcome.file().stamp(),
              outcome,
              loaded.relativePath(outcome.source())));
    }
    return loads;
  }
}
