package dev.anabranch.storage.type;

import java.util.List;

/**
 * What a declared type asks of its values, beyond what the Iceberg type that stores them does.
 *
 * @param name an enum's, with its schema, as SQL spells it
 * @param labels an enum's values, in their order
 */
public record Subtype(Form form, String name, List<String> labels) {
  /** The kinds of restriction. */
  public enum Form {
    NONE,
    SMALLINT,
    TINYINT,
    /** A decimal that was declared with no scale, and so must not round. */
    NUMERIC,
    /** Text without trailing spaces. */
    CHAR,
    /** Text that nests in other JSON as a value, and not as a string. */
    JSON,
    /** JSON in one spelling, so that equal documents are equal texts. */
    JSONB,
    ENUM,
    /** Exactly as many zeros and ones as its length. */
    BIT,
    /** At most as many. */
    VARBIT,
    /** A time of day and its offset. Its precision is that of a time. */
    TIMETZ,
    /** An IP address, and its network's length unless that is all of it. */
    INET,
    /** An IP network, always with its length. */
    CIDR,
    /** Marks a stored struct as an interval. */
    INTERVAL
  }

  public static final Subtype NONE = of(Form.NONE);

  public Subtype {
    labels = List.copyOf(labels);
  }

  public static Subtype of(Form form) {
    return new Subtype(form, "", List.of());
  }
}
