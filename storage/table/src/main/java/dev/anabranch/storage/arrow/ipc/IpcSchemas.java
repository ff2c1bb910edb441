package dev.anabranch.storage.arrow.ipc;

import dev.anabranch.storage.arrow.ArrowErrors;
import dev.anabranch.storage.arrow.ArrowTypes;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** Reads a schema's flatbuffer. Arrow's own conversion rejects decimals of 32 and 64 bits. */
final class IpcSchemas {
  /** A map takes two levels. */
  private static final int MAX_DEPTH = 2 * DataType.MAX_NESTING + 2;

  private IpcSchemas() {}

  static List<Field> fieldsOf(Schema schema, short version, String source) {
    if (version < MetadataVersion.V4 || version > MetadataVersion.V5) {
      throw SqlState.NOT_SUPPORTED.error(
          "The Arrow data of %s has the metadata version %d, which is not supported.",
          source, version + 1);
    } else if (schema.endianness() != Endianness.Little) {
      throw SqlState.NOT_SUPPORTED.error(
          "The Arrow data of %s is big-endian, which is not supported.", source);
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      fields.add(convert(schema.fields(i), 0, source));
    }
    return fields;
  }

  private static Field convert(org.apache.arrow.flatbuf.Field field, int depth, String source) {
    if (depth > MAX_DEPTH) {
      throw SqlState.TOO_COMPLEX.error(
          "A column of %s nests more than %d arrays, maps or structs.",
          source, DataType.MAX_NESTING);
    }
    List<Field> children = new ArrayList<>();
    for (int i = 0; i < field.childrenLength(); i++) {
      children.add(convert(field.children(i), depth + 1, source));
    }
    Map<String, String> metadata = new HashMap<>();
    for (int i = 0; i < field.customMetadataLength(); i++) {
      if (ArrowTypes.EXTENSION.equals(field.customMetadata(i).key())) {
        metadata.put(ArrowTypes.EXTENSION, field.customMetadata(i).value());
      }
    }
    return new Field(
        field.name(),
        new FieldType(true, typeOf(field, source), encodingOf(field), metadata),
        children);
  }

  private static ArrowType typeOf(org.apache.arrow.flatbuf.Field field, String source) {
    int code = Byte.toUnsignedInt(field.typeType());
    if (code >= Type.names.length) {
      throw SqlState.NOT_SUPPORTED.error(
          "The column %s of %s has the Arrow type number %d, which is not supported.",
          field.name(), source, code);
    } else if (code != Type.Decimal) {
      return ArrowType.getTypeForField(field);
    }
    Decimal decimal = (Decimal) field.type(new Decimal());
    if (!List.of(32, 64, 128, 256).contains(decimal.bitWidth()) || decimal.precision() < 1) {
      throw ArrowErrors.damaged(source, "a decimal has a wrong width");
    }
    return new ArrowType.Decimal(decimal.precision(), decimal.scale(), decimal.bitWidth());
  }

  private static @Nullable DictionaryEncoding encodingOf(org.apache.arrow.flatbuf.Field field) {
    if (field.dictionary() == null) {
      return null;
    }
    Int index = field.dictionary().indexType();
    return new DictionaryEncoding(
        field.dictionary().id(),
        false,
        index == null ? null : new ArrowType.Int(index.bitWidth(), index.isSigned()));
  }
}
