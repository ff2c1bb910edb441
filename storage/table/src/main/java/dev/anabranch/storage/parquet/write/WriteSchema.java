package dev.anabranch.storage.parquet.write;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/** An Iceberg schema in the Parquet types that Iceberg's specification prescribes. */
public final class WriteSchema {
  private final List<NestedField> columns;
  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<LeafColumn> leaves = new ArrayList<>();

  private final Schema schema;
  private final Map<String, String> properties;

  public WriteSchema(Schema schema) {
    this(schema, Map.of());
  }

  /** With a table's properties, which say what metrics its columns get. */
  public WriteSchema(Schema schema, Map<String, String> properties) {
    this.schema = schema;
    this.properties = properties;
    columns = schema.columns();
    // Check here too: the schemas of exports and of attached tables have not been checked yet.
    columns.forEach(IcebergTypes::checkNesting);
    elements.add(new SchemaElement("table").setNum_children(columns.size()));
    columns.forEach(column -> add(column, List.of(), 0, 0));
  }

  List<NestedField> columns() {
    return columns;
  }

  List<SchemaElement> elements() {
    return elements;
  }

  List<LeafColumn> leaves() {
    return leaves;
  }

  private void add(NestedField field, List<String> parent, int parentDefinition, int repetition) {
    SchemaElement element =
        new SchemaElement(field.name())
            .setField_id(field.fieldId())
            .setRepetition_type(
                field.isOptional() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED);
    elements.add(element);
    List<String> path = new ArrayList<>(parent);
    path.add(field.name());
    int definition = parentDefinition + (field.isOptional() ? 1 : 0);
    if (!field.type().isNestedType()) {
      describe(field, element);
      ColumnMetrics metrics =
          ColumnMetrics.of(schema.findColumnName(field.fieldId()), leaves.size(), properties);
      leaves.add(new LeafColumn(field, element, path, definition, repetition, metrics));
      return;
    }
    List<NestedField> children = field.type().asNestedType().fields();
    if (field.type().isStructType()) {
      element.setNum_children(children.size());
      children.forEach(child -> add(child, path, definition, repetition));
      return;
    }
    boolean list = field.type().isListType();
    element
        .setNum_children(1)
        .setConverted_type(list ? ConvertedType.LIST : ConvertedType.MAP)
        .setLogicalType(list ? LogicalType.LIST(new ListType()) : LogicalType.MAP(new MapType()));
    SchemaElement repeated =
        new SchemaElement(list ? "list" : "key_value")
            .setRepetition_type(FieldRepetitionType.REPEATED)
            .setNum_children(children.size());
    elements.add(repeated);
    path.add(repeated.getName());
    children.forEach(child -> add(child, path, definition + 1, repetition + 1));
  }

  private static void describe(NestedField field, SchemaElement element) {
    switch (field.type().typeId()) {
      case BOOLEAN -> element.setType(Type.BOOLEAN);
      case INTEGER -> element.setType(Type.INT32);
      case LONG -> element.setType(Type.INT64);
      case FLOAT -> element.setType(Type.FLOAT);
      case DOUBLE -> element.setType(Type.DOUBLE);
      case BINARY -> element.setType(Type.BYTE_ARRAY);
      case DECIMAL -> describeDecimal((Types.DecimalType) field.type(), element);
      case DATE ->
          element
              .setType(Type.INT32)
              .setConverted_type(ConvertedType.DATE)
              .setLogicalType(LogicalType.DATE(new DateType()));
      case TIME ->
          element
              .setType(Type.INT64)
              .setConverted_type(ConvertedType.TIME_MICROS)
              .setLogicalType(LogicalType.TIME(new TimeType(false, micros())));
      case TIMESTAMP -> {
        boolean utc = ((Types.TimestampType) field.type()).shouldAdjustToUTC();
        element
            .setType(Type.INT64)
            .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
            .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(utc, micros())));
      }
      case STRING ->
          element
              .setType(Type.BYTE_ARRAY)
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case UUID ->
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(16)
              .setLogicalType(LogicalType.UUID(new UUIDType()));
      case FIXED ->
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(((Types.FixedType) field.type()).length());
      default ->
          throw SqlState.NOT_SUPPORTED.error(
              "Writing column '%s' of Iceberg type %s is not supported.",
              field.name(), field.type());
    }
  }

  private static void describeDecimal(Types.DecimalType type, SchemaElement element) {
    if (type.precision() <= 18) {
      element.setType(type.precision() <= 9 ? Type.INT32 : Type.INT64);
    } else {
      element
          .setType(Type.FIXED_LEN_BYTE_ARRAY)
          .setType_length(TypeUtil.decimalRequiredBytes(type.precision()));
    }
    element
        .setPrecision(type.precision())
        .setScale(type.scale())
        .setConverted_type(ConvertedType.DECIMAL)
        .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
  }

  private static TimeUnit micros() {
    return TimeUnit.MICROS(new MicroSeconds());
  }
}
