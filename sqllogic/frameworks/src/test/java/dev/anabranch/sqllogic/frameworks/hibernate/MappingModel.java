package dev.anabranch.sqllogic.frameworks.hibernate;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.UUID;
import org.hibernate.annotations.GeneratedColumn;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.Nationalized;
import org.hibernate.type.SqlTypes;

/** Entities with each kind of id, and with each type of attribute. */
final class MappingModel {
  static final Class<?>[] ALL = {
    AutoId.class,
    SequenceId.class,
    TableId.class,
    IdentityId.class,
    UuidId.class,
    Sample.class,
    Scan.class
  };

  private MappingModel() {}

  @Entity(name = "AutoId")
  static class AutoId {
    @Id @GeneratedValue Long id;
  }

  @Entity(name = "SequenceId")
  static class SequenceId {
    @Id
    @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "tickets")
    @SequenceGenerator(name = "tickets", initialValue = 100, allocationSize = 1)
    Long id;
  }

  @Entity(name = "TableId")
  static class TableId {
    @Id
    @GeneratedValue(strategy = GenerationType.TABLE)
    Long id;
  }

  @Entity(name = "IdentityId")
  static class IdentityId {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;
  }

  @Entity(name = "UuidId")
  static class UuidId {
    @Id @GeneratedValue UUID id;
  }

  enum Size {
    SMALL,
    LARGE
  }

  @Entity(name = "Sample")
  @Table(comment = "One of each")
  static class Sample {
    @Id long id = 1;
    Boolean flag = true;
    Byte tiny = -7;
    Short small = 300;
    Character letter = 'é';
    Float single = 1.5f;
    Double wide = 0.1;
    BigDecimal money = new BigDecimal("12.34");
    BigInteger huge = BigInteger.TEN.pow(30);

    @Column(comment = "Free text")
    String words = "it's";

    @Column(length = 20_000_000)
    String essay = "long";

    @Nationalized String national = "Ω";
    byte[] raw = {1, 2};
    @Lob String story = "ü".repeat(70_000);
    @Lob byte[] picture = new byte[70_000];
    UUID token = new UUID(1, 2);
    LocalDate birthday = LocalDate.of(2024, 2, 29);
    LocalTime alarm = LocalTime.of(6, 30);
    OffsetTime zonedAlarm = OffsetTime.of(6, 30, 0, 0, ZoneOffset.UTC);
    LocalDateTime wallClock = LocalDateTime.of(2024, 2, 29, 1, 2, 3, 456_789_000);
    Instant moment = Instant.parse("2024-02-29T01:02:03.456789Z");
    OffsetDateTime shifted = moment.atOffset(ZoneOffset.UTC);
    ZonedDateTime zoned = moment.atZone(ZoneOffset.UTC);
    Duration pause = Duration.ofMillis(90_500);
    Year vintage = Year.of(1999);
    Size byOrdinal = Size.LARGE;

    @Enumerated(EnumType.STRING)
    Size byName = Size.LARGE;

    @JdbcTypeCode(SqlTypes.NAMED_ENUM)
    @Enumerated(EnumType.STRING)
    Size byType = Size.SMALL;

    String[] labels = {"a", "b"};
    List<Integer> scores = List.of(1, 2);

    @JdbcTypeCode(SqlTypes.JSON)
    String document = "[1]";

    @GeneratedColumn("small * 2")
    Integer doubled;
  }

  @Entity(name = "Scan")
  static class Scan {
    @Id long id = 1;
    @Lob Blob image;
    @Lob Clob transcript;
  }
}
