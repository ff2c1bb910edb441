package dev.anabranch.planner.load.file;

import com.fasterxml.jackson.databind.JsonNode;
import dev.anabranch.engine.function.EvaluationContext;
import dev.anabranch.planner.load.row.TextValues;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.Tables;
import dev.anabranch.storage.text.Chunk;
import dev.anabranch.storage.text.Chunker;
import dev.anabranch.storage.text.CsvLayout;
import dev.anabranch.storage.text.CsvRecords;
import dev.anabranch.storage.text.ExternalFile;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.text.FileText;
import dev.anabranch.storage.text.JsonRecords;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds files' columns, each with the narrowest type that loses nothing of the values sampled. */
final class Inference {
  private static final int SAMPLED_RECORDS = 20_000;
  private static final List<DataType> CANDIDATES =
      List.of(
          DataType.BOOLEAN,
          DataType.BIGINT,
          DataType.DOUBLE,
          DataType.DATE,
          DataType.TIMESTAMP,
          DataType.TIMESTAMPTZ,
          DataType.TIME);

  /** Codes such as 007 and +4930123, and more digits than a double keeps, stay text. */
  private static final Pattern CODE = Pattern.compile("-?0\\d.*|\\+\\d+");

  private static final Pattern LONG_INTEGER = Pattern.compile("-?\\d{16,}");
  private static final Pattern ZONED =
      Pattern.compile(".*:\\d\\d(\\.\\d+)? ?(?![AaPp][Mm]$)[-+A-Za-z].*");

  private final FileFormat format;
  private final EvaluationContext evaluation;
  private final Map<String, Field> columns = new LinkedHashMap<>();
  private final Map<String, List<DataType>> possible = new HashMap<>();
  private int recordsLeft;

  Inference(FileFormat format, EvaluationContext evaluation) {
    this.format = format;
    this.evaluation = evaluation;
  }

  List<Field> columnsOf(List<ExternalFile> files) {
    for (ExternalFile file : files) {
      recordsLeft = SAMPLED_RECORDS / files.size();
      try (FileText text = new FileText(file, format, evaluation.cancellation())) {
        Chunker chunker = new Chunker(text, file.size());
        if (format.type() == FileFormat.Type.CSV) {
          CsvLayout.find(chunker, format, null, file.location())
              .ifPresent(layout -> sampleCsv(chunker, layout, file.location()));
        } else if (JsonRecords.areLines(chunker, file.location())) {
          forChunks(chunker, chunk -> sampleJson(JsonRecords.ofLines(chunk), file.location()));
        } else {
          sampleJson(JsonRecords.ofDocument(chunker, text), file.location());
        }
      }
    }
    if (columns.size() > Tables.MAX_COLUMNS) {
      throw SqlState.TOO_MANY_COLUMNS.error(
          "%s has more than %,d columns.", files.get(0).location(), Tables.MAX_COLUMNS);
    }
    return columns.values().stream().map(Inference::settled).toList();
  }

  private void forChunks(Chunker chunker, Consumer<Chunk> sample) {
    for (Chunk chunk = chunker.next();
        chunk != null;
        chunk = recordsLeft > 0 ? chunker.next() : null) {
      sample.accept(chunk);
    }
  }

  private void sampleCsv(Chunker chunker, CsvLayout layout, String location) {
    List<String> names =
        CsvRows.named(
            format.header()
                ? CsvRows.withoutPadding(layout.names())
                : Collections.nCopies(layout.names().size(), ""));
    names.forEach(name -> columns.putIfAbsent(Names.fold(name), new Field(name, DataType.NULL)));
    TextValues texts = new TextValues(format, evaluation.zone(), layout.delimiter() == ';');
    forChunks(
        chunker,
        chunk -> {
          CsvRecords records = new CsvRecords(chunk, layout.delimiter(), layout.spaced(), location);
          while (recordsLeft-- > 0 && records.next()) {
            boolean isHeader = format.header() && records.line() == layout.firstLine();
            for (int i = 0; !isHeader && i < Math.min(names.size(), records.width()); i++) {
              narrow(Names.fold(names.get(i)), records.text(i).strip(), texts);
            }
          }
        });
  }

  private void narrow(String column, String text, TextValues texts) {
    if (!text.isEmpty() && !format.nullTexts().contains(text)) {
      List<DataType> types = possible.computeIfAbsent(column, name -> new ArrayList<>(CANDIDATES));
      types.removeIf(type -> !fits(text, type, texts));
      columns.computeIfPresent(
          column,
          (name, field) ->
              new Field(field.name(), types.isEmpty() ? DataType.VARCHAR : types.get(0)));
    }
  }

  private static boolean fits(String text, DataType type, TextValues texts) {
    boolean plausible =
        switch (type.kind()) {
          case BOOLEAN -> text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
          case BIGINT ->
              !CODE.matcher(text).matches()
                  && !text.contains(".")
                  && !text.contains(",")
                  && !text.contains(" ");
          case DOUBLE ->
              !CODE.matcher(text).matches()
                  && !LONG_INTEGER.matcher(text).matches()
                  && !text.contains(" ");
          case DATE -> !text.contains(":");
          case TIME -> text.indexOf(':') <= 2 && !ZONED.matcher(text).matches();
          case TIMESTAMP -> !ZONED.matcher(text).matches();
          default -> true;
        };
    try {
      return plausible && texts.parse(text, type) != null;
    } catch (AnabranchException doesNotFit) {
      return false;
    }
  }

  private void sampleJson(JsonRecords records, String location) {
    while (recordsLeft-- > 0 && records.next()) {
      try {
        typeOf(records.value()).fields().forEach(field -> add(field, columns));
      } catch (AnabranchException e) {
        throw e.state()
            .error(e, "%s, line %d: %s", location, records.line(), String.valueOf(e.getMessage()));
      }
    }
  }

  private static DataType typeOf(JsonNode node) {
    if (node.isObject()) {
      Map<String, Field> fields = new LinkedHashMap<>();
      node.properties()
          .forEach(entry -> add(new Field(entry.getKey(), typeOf(entry.getValue())), fields));
      return DataType.struct(List.copyOf(fields.values()));
    } else if (node.isArray()) {
      return DataType.list(
          node.valueStream().map(Inference::typeOf).reduce(DataType.NULL, Inference::either));
    } else if (node.isIntegralNumber()) {
      return node.canConvertToLong() ? DataType.BIGINT : DataType.VARCHAR;
    } else if (node.isNumber()) {
      return DataType.DOUBLE;
    }
    return node.isNull() ? DataType.NULL : node.isBoolean() ? DataType.BOOLEAN : DataType.VARCHAR;
  }

  private static void add(Field field, Map<String, Field> fields) {
    fields.merge(
        Names.fold(field.name()),
        field,
        (known, more) -> new Field(known.name(), either(known.type(), more.type())));
  }

  private static DataType either(DataType one, DataType other) {
    if (one.equals(other) || other.kind() == TypeKind.NULL) {
      return one;
    } else if (one.kind() == TypeKind.NULL) {
      return other;
    } else if (one.kind().isNumeric() && other.kind().isNumeric()) {
      return DataType.DOUBLE;
    } else if (one.kind() != other.kind()) {
      return DataType.VARCHAR;
    }
    Map<String, Field> parts = new LinkedHashMap<>();
    Stream.concat(one.fields().stream(), other.fields().stream()).forEach(part -> add(part, parts));
    return parts.size() > Tables.MAX_COLUMNS
        ? DataType.VARCHAR
        : new DataType(one.kind(), 0, 0, List.copyOf(parts.values()));
  }

  /** What was never seen with a value is text. */
  private static Field settled(Field field) {
    DataType type = field.type();
    if (type.kind() == TypeKind.NULL
        || (type.kind() == TypeKind.STRUCT && type.fields().isEmpty())) {
      return new Field(field.name(), DataType.VARCHAR);
    }
    return new Field(
        field.name(),
        new DataType(type.kind(), 0, 0, type.fields().stream().map(Inference::settled).toList()));
  }
}
