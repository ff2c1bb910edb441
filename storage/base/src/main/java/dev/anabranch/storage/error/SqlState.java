package dev.anabranch.storage.error;

import java.util.Locale;

/** Every SQLSTATE that the product reports. Where the standard has none, it is PostgreSQL's. */
public enum SqlState {
  WARNING("01000"),
  NO_DATA("02000"),
  MISSING_PARAMETER("07001"),
  UNEXPECTED_ROWS("07003"),
  NO_ROWS_RETURNED("07005"),
  INVALID_INDEX("07009"),
  CANNOT_CONNECT("08001"),
  CONNECTION_CLOSED("08003"),
  NOT_SUPPORTED("0A000"),
  CARDINALITY_VIOLATION("21000"),
  BAD_VALUE("22000"),
  STRING_TOO_LONG("22001"),
  NULL_NOT_ALLOWED("22004"),
  OVERFLOW("22003"),
  INVALID_DATETIME("22007"),
  DATETIME_OVERFLOW("22008"),
  INVALID_TIME_ZONE("22009"),
  SUBSTRING_ERROR("22011"),
  DIVISION_BY_ZERO("22012"),
  INVALID_FRAME_OFFSET("22013"),
  INVALID_CAST("22018"),
  INVALID_REGEX("2201B"),
  INVALID_LOGARITHM("2201E"),
  INVALID_POWER("2201F"),
  SEQUENCE_EXHAUSTED("2200H"),
  SUBSCRIPT_ERROR("2202E"),
  INVALID_LIMIT("2201W"),
  INVALID_OFFSET("2201X"),
  INVALID_ENCODING("22021"),
  INVALID_ARGUMENT("22023"),
  INVALID_ESCAPE("22025"),
  LENGTH_MISMATCH("22026"),
  INVALID_JSON("22032"),
  NULL_VIOLATION("23502"),
  FOREIGN_KEY_VIOLATION("23503"),
  DUPLICATE_KEY("23505"),
  CHECK_VIOLATION("23514"),
  INVALID_CURSOR_STATE("24000"),
  INVALID_TRANSACTION_STATE("25000"),
  TRANSACTION_ACTIVE("25001"),
  READ_ONLY("25006"),
  NO_TRANSACTION("25P01"),
  TRANSACTION_FAILED("25P02"),
  BAD_CREDENTIALS("28000"),
  DEPENDENT_OBJECTS("2BP01"),
  INVALID_SAVEPOINT("3B001"),
  INVALID_SCHEMA_NAME("3F000"),
  LOST_RACE("40001"),
  OUTCOME_UNKNOWN("40003"),
  DEADLOCK("40P01"),
  INVALID_STATEMENT("42000"),
  NOT_PERMITTED("42501"),
  SYNTAX_ERROR("42601"),
  INVALID_NAME("42602"),
  DUPLICATE_COLUMN("42701"),
  AMBIGUOUS_NAME("42702"),
  UNKNOWN_COLUMN("42703"),
  UNKNOWN_OBJECT("42704"),
  DUPLICATE_OBJECT("42710"),
  DUPLICATE_ALIAS("42712"),
  GROUPING_ERROR("42803"),
  TYPE_MISMATCH("42804"),
  WRONG_OBJECT_TYPE("42809"),
  INVALID_FOREIGN_KEY("42830"),
  CANNOT_CAST("42846"),
  UNKNOWN_FUNCTION("42883"),
  GENERATED_ALWAYS("428C9"),
  UNKNOWN_TABLE("42P01"),
  UNKNOWN_STATEMENT("26000"),
  DUPLICATE_STATEMENT("42P05"),
  DUPLICATE_TABLE("42P07"),
  INVALID_COLUMN_REFERENCE("42P10"),
  INVALID_DEFINITION("42P16"),
  INVALID_GENERATION("42P17"),
  INVALID_RECURSION("42P19"),
  WINDOWING_ERROR("42P20"),
  DISK_FULL("53100"),
  OUT_OF_MEMORY("53200"),
  LIMIT_EXCEEDED("54000"),
  TOO_COMPLEX("54001"),
  TOO_MANY_COLUMNS("54011"),
  OBJECT_CLOSED("55000"),
  FIXED_SETTING("55P02"),
  LOCK_NOT_AVAILABLE("55P03"),
  CANCELLED("57014"),
  DAMAGED_FILE("58001"),
  IO_ERROR("58030"),
  MISSING_FILE("58P01"),
  SOURCE_FAILED("58S01"),
  SOURCE_CHANGED("58S02"),
  MERGE_CONFLICT("VC001"),
  CHECK_FAILED("VC002"),
  VACUUMED("VC003"),
  INTERNAL("XX000");

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }

  /** An exception in this state. Users' text belongs in {@code arguments}, never in the format. */
  public AnabranchException error(String format, Object... arguments) {
    return new AnabranchException(this, message(format, arguments), null);
  }

  public AnabranchException error(Throwable cause, String format, Object... arguments) {
    return new AnabranchException(this, message(format, arguments), cause);
  }

  /**
   * The error for a case that no branch handles, so that a new case is never mistaken for the last
   * one. A value other than a constant or a name is shown only by its class, as it may be secret.
   */
  public static AnabranchException unexpected(Object value) {
    return INTERNAL.error(
        "Internal error: no case handles %s. This is a bug in Anabranch; please report it with the statement.",
        value instanceof Enum || value instanceof String ? value : value.getClass().getName());
  }

  @SuppressWarnings("AnnotateFormatMethod") // A message without arguments is taken as it is.
  private static String message(String format, Object... arguments) {
    return arguments.length == 0 ? format : String.format(Locale.ROOT, format, arguments);
  }
}
