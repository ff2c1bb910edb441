package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class PostgresSyncTest extends SyncContract {
  private static final List<TypeSample> SAMPLES =
      TypeSample.parse(
          """
          boolean        | true | BOOLEAN | true
          smallint       | -32768 | INT | -32768
          integer        | 2147483647 | INT | 2147483647
          bigint         | -9223372036854775807 | BIGINT | -9223372036854775807
          real           | 1.2345678 | REAL | 1.2345678
          float8         | 'NaN' | DOUBLE | NaN
          numeric(12,2)  | 12.5 | DECIMAL(12,2) | 12.50
          numeric        | 0.1 | DECIMAL(38,18) | 0.100000000000000000
          money          | 1234.56 | DECIMAL(19,2) | 1234.56
          char(3)        | 'abc' | VARCHAR | abc
          varchar(9)     | '김하늘 😀' | VARCHAR | 김하늘 😀
          text           | 'it''s' | VARCHAR | it's
          bytea          | '\\x00ff' | VARBINARY | \\x00ff
          date           | '1500-02-28' | DATE | 1500-02-28
          time           | '23:59:59.999999' | TIME | 23:59:59.999999
          timetz         | '10:00+02' | VARCHAR | 10:00:00+02
          timestamp      | '2024-03-10 02:30:00.123456' | TIMESTAMP | 2024-03-10 02:30:00.123456
          timestamptz    | '2024-01-01 09:00+09' | TIMESTAMP WITH TIME ZONE | 2024-01-01 00:00:00+00
          interval       | '1 mon 2 days' | VARCHAR | 1 mon 2 days
          uuid           | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | UUID | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
          json           | '{"a":  1}' | JSON | {"a":  1}
          jsonb          | '[1,null]' | JSON | [1, null]
          xml            | '<a/>' | VARCHAR | <a/>
          inet           | '127.0.0.1' | VARCHAR | 127.0.0.1
          bit(3)         | B'101' | VARCHAR | 101
          mood           | 'glad' | VARCHAR | glad
          int4range      | '[1,3]' | VARCHAR | [1,4)
          integer[]      | '{1,NULL}' | ARRAY<INT> | [1, NULL]
          text[]         | '{"a b",c}' | ARRAY<VARCHAR> | [a b, c]
          """);

  @Override
  void createSource() throws Exception {
    Postgres postgres = new Postgres();
    source = postgres.root;
    properties = postgres.properties();
  }

  @Test
  void everyCommonTypeArrives() throws SQLException {
    String sync = "SYNC TABLE typed FROM src.public.typed MODE INCREMENTAL DEDUPED CURSOR id";
    source.run(
        "CREATE TYPE mood AS ENUM ('glad')",
        TypeSample.createTable(SAMPLES),
        TypeSample.insert(1, SAMPLES));
    lake.run(sync);
    assertThat(lake.count(sync)).isZero();
    source.run("INSERT INTO typed (id) VALUES (2)");
    lake.run(sync);
    TypeSample.check(lake, 1, SAMPLES);
  }

  @Test
  void aValueThatDoesNotFitIsRefusedUnlessItsColumnIsText() throws SQLException {
    source.run(
        "CREATE TABLE odd (id INT PRIMARY KEY, n numeric, d date)",
        "INSERT INTO odd VALUES (1, 1 / 3.0, 'infinity')");
    String sync = "SYNC TABLE odd FROM src MODE FULL OVERWRITE";
    lake.refuses(
        sync, "22003", "src.public.odd, id = 1, column n", "0.33333333333333333333", "VARCHAR");
    lake.run("CREATE TABLE odd (id INT, n VARCHAR, d DATE)", sync);
    assertThat(lake.rows("SELECT * FROM odd"))
        .containsExactly("1 | 0.33333333333333333333 | infinity");
  }

  @Test
  void aPartitionedTableLoadsOnce() throws SQLException {
    source.run(
        "CREATE SCHEMA sales",
        "CREATE TABLE sales.orders (id INT PRIMARY KEY) PARTITION BY RANGE (id)",
        "CREATE TABLE sales.rest PARTITION OF sales.orders DEFAULT",
        "INSERT INTO sales.orders VALUES (1)");
    assertThat(lake.rows("SYNC SCHEMA raw FROM src.sales MODE INCREMENTAL DEDUPED CURSOR id"))
        .containsExactly("raw.orders | src.sales.orders | 1 | 1");
  }

  @Test
  void aWrongPasswordIsNotShown() throws SQLException {
    properties.put("source.src.password", "hush-hush");
    try (Database wrong = Database.open(url, properties)) {
      assertThat(wrong.refuses("SYNC TABLE t FROM src MODE FULL APPEND", "28000", "'src'"))
          .doesNotContain("hush");
    }
  }

  @Test
  void aTimeOutEndsTheWaitForTheSource() throws SQLException {
    source.run("BEGIN", "LOCK TABLE t");
    try (Statement statement = lake.connection().createStatement()) {
      statement.setQueryTimeout(1);
      assertThat(
              catchThrowableOfType(
                      SQLException.class,
                      () -> statement.execute("SYNC TABLE t FROM src MODE FULL APPEND"))
                  .getSQLState())
          .isEqualTo("57014");
    }
  }

  @Test
  void anApplicationRunsOnABranchOfItsCopy() throws SQLException {
    source.run(
        "CREATE TYPE state AS ENUM ('new', 'it''s paid')",
        "CREATE DOMAIN amount AS numeric(8,2) CHECK (VALUE >= 0)",
        """
    CREATE TABLE "Buyer" (id INT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, email VARCHAR(20) NOT NULL, gone BOOLEAN DEFAULT false,
      tags JSONB DEFAULT '{}', host TEXT GENERATED ALWAYS AS (split_part(email, '@', 2)) STORED)""",
        "CREATE UNIQUE INDEX open_email ON \"Buyer\" (lower(email)) WHERE NOT gone",
        """
    CREATE TABLE bill (id BIGSERIAL PRIMARY KEY, buyer INT REFERENCES "Buyer" ON DELETE CASCADE, state state DEFAULT 'new',
      total amount, items SMALLINT CHECK (items > 0), due INTERVAL DEFAULT '1 mon')""",
        "INSERT INTO \"Buyer\" (email) VALUES ('a@x'), ('b@y')",
        "INSERT INTO bill (buyer, total, items) VALUES (1, 5, 1), (2, 6, 2)");
    String sync = "SYNC SCHEMA app AT BRANCH b FROM src MODE FULL OVERWRITE WITH DEFINITIONS";
    lake.run("CREATE BRANCH b", sync, "USE BRANCH b", "SET search_path = app");

    assertThat(lake.rows("INSERT INTO Buyer (email) VALUES ('c@z') RETURNING *"))
        .containsExactly("3 | c@z | false | {} | z");
    assertThat(lake.rows("INSERT INTO bill (buyer) VALUES (3) RETURNING id, state, due"))
        .containsExactly("3 | new | 1 mon");
    lake.refuses("INSERT INTO Buyer (email) VALUES ('A@x')", "23505", "open_email");
    lake.refuses("INSERT INTO Buyer (email) VALUES (NULL)", "23502", "email");
    lake.refuses("INSERT INTO bill (buyer) VALUES (9)", "23503", "bill_buyer_fkey");
    lake.refuses("INSERT INTO bill (items) VALUES (0)", "23514", "bill_items_check");
    lake.refuses("INSERT INTO bill (total) VALUES (-1)", "23514", "amount");
    lake.refuses("INSERT INTO bill (state) VALUES ('lost')", "22", "lost");

    source.run("DELETE FROM \"Buyer\" WHERE id = 1", "SELECT setval('bill_id_seq', 500)");
    lake.run(sync);
    assertThat(lake.rows("SELECT id, buyer FROM bill")).containsExactly("2 | 2");
    assertThat(lake.rows("INSERT INTO bill (buyer) VALUES (2) RETURNING id"))
        .containsExactly("501");
  }

  @Test
  void aDefinitionThatWeLackIsNamedAndCanBeLeftOut() throws SQLException {
    source.run(
        "CREATE FUNCTION odd(n INT) RETURNS BOOLEAN IMMUTABLE RETURN n % 2 = 1",
        "CREATE TABLE u (n INT CONSTRAINT is_odd CHECK (odd(n)), flag BOOLEAN DEFAULT odd(1))");
    String sync = "SYNC SCHEMA app FROM src MODE FULL OVERWRITE WITH DEFINITIONS";
    lake.refuses(sync, "42883", "odd", "EXCEPT (u.column)");
    lake.refuses(sync + " EXCEPT (u.flag)", "42883", "EXCEPT (is_odd)");
    lake.run(sync + " EXCEPT (u.flag, is_odd)");
    assertThat(lake.rows("SELECT count(*) FROM app.t")).containsExactly("2");
  }
}
