package dev.anabranch.ingest.read;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.storage.config.Options;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.text.FileFormat;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The options of a function that reads files: those of their format, and those about types.
 *
 * @param columns the only columns, if the user listed them
 * @param types declared types for some of the columns that are found
 */
record ReadOptions(FileFormat format, List<Field> columns, List<Field> types, boolean allText) {
  private static final List<String> ABOUT_TYPES = List.of("COLUMNS", "TYPES", "ALL_VARCHAR");

  /** {@code pairs} has the name and the value of each option. An array is several values. */
  static ReadOptions of(String function, FileFormat.Type type, List<?> pairs) {
    Map<String, List<String>> values = new HashMap<>();
    for (int i = 0; i < pairs.size(); i += 2) {
      List<String> texts =
          values.computeIfAbsent(
              String.valueOf(pairs.get(i)).toUpperCase(Locale.ROOT), name -> new ArrayList<>());
      for (Object value :
          pairs.get(i + 1) instanceof List<?> many ? many : pairs.subList(i + 1, i + 2)) {
        if (value == null) {
          throw SqlState.INVALID_ARGUMENT.error("The option %s cannot be null.", pairs.get(i));
        }
        texts.add(value.toString());
      }
    }
    List<String> known =
        Stream.concat(
                FileFormat.FOR_READING.stream()
                    .filter(name -> !name.equals("TYPE"))
                    .filter(name -> type.isText() || name.equals("HIVE_PARTITIONING")),
                ABOUT_TYPES.stream())
            .toList();
    Options options = new Options(values).only(known, function);
    ReadOptions read =
        new ReadOptions(
            FileFormat.forReading(options.without(ABOUT_TYPES).with("TYPE", type.name())),
            fields(options, "COLUMNS"),
            fields(options, "TYPES"),
            options.flag("ALL_VARCHAR", false));
    if (!read.columns().isEmpty() && (read.allText() || !read.types().isEmpty())) {
      throw SqlState.INVALID_ARGUMENT.error(
          "COLUMNS gives every type, so leave TYPES and ALL_VARCHAR out.");
    }
    return read;
  }

  private static List<Field> fields(Options options, String option) {
    if (options.texts(option).isEmpty()) {
      return List.of();
    }
    try {
      return Binder.bindPlainType(Parser.columns(String.join(", ", options.texts(option))))
          .fields();
    } catch (AnabranchException e) {
      throw e.state()
          .error(
              e,
              "%s takes names and types, as in 'id INT, code VARCHAR'. %s",
              option,
              String.valueOf(e.getMessage()));
    }
  }

  /** The type that the user gave a column, if any. */
  Optional<DataType> declared(String column) {
    return types.stream()
        .filter(field -> Names.same(field.name(), column))
        .map(Field::type)
        .findFirst()
        .or(() -> Optional.of(DataType.VARCHAR).filter(text -> allText));
  }

  boolean declaresTypes() {
    return allText || !types.isEmpty() || !columns.isEmpty();
  }
}
